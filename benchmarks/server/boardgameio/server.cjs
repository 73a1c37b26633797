// A boardgame.io server at its quickest: a one-number game, in memory, with no undo.
const { Server, Origins } = require("boardgame.io/server");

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

const { app } = Server({ games: [counter], origins: [Origins.LOCALHOST] });
app.listen(Number(process.argv[2]), "127.0.0.1");
