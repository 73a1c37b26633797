// node server.cjs PORT [FOLDER]: boardgame.io at its quickest, with a one-number game and no undo.
// With a folder it keeps its matches there, in its own store. That one writes, but never syncs.
const { FlatFile, Server, Origins } = require("boardgame.io/server");

const [port, dir] = process.argv.slice(2);

const counter = {
  name: "counter",
  disableUndo: true,
  setup: () => ({ count: 0 }),
  moves: {
    add: ({ G }) => {
      G.count += 1;
    },
  },
};

async function main() {
  const stored = dir ? { db: new FlatFile({ dir }) } : {};
  const { app, db } = Server({ games: [counter], origins: [Origins.LOCALHOST], ...stored });
  await db.connect();
  // Its sweep for expired keys reads files while they are written, and crashes.
  if (dir) require("node-persist").stopExpiredKeysInterval();
  app.listen(Number(port), "127.0.0.1");
}

main();
