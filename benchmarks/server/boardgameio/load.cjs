// node load.cjs PORT CLIENTS MOVES ROUND: each client makes a move, and waits for the new state.
// It speaks the wire protocol, because boardgame.io's own client would slow the server's core too.
const { io } = require("socket.io-client");

const [port, clients, moves, round] = process.argv.slice(2).map(Number);
const MOVES_A_MATCH = Math.min(moves, 200);
const add = { type: "MAKE_MOVE", payload: { type: "add", args: [], playerID: "0" } };

const next = (socket, event) =>
  new Promise((resolve) => socket.once(event, (_, state) => resolve(state)));

async function seated(match) {
  const socket = io(`http://127.0.0.1:${port}/counter`, {
    transports: ["websocket"],
    forceNew: true,
  });
  socket.emit("sync", match, "0", undefined, 2);
  await next(socket, "sync");
  return { socket, match };
}

async function play(matches, latencies) {
  for (const { socket, match } of matches) {
    for (let ply = 0; ply < MOVES_A_MATCH; ply += 1) {
      const began = performance.now();
      socket.emit("update", add, ply, match, "0");
      const state = await next(socket, "update");
      if (state.G.count !== ply + 1) throw new Error("a move was not accepted");
      latencies.push((performance.now() - began) / 1000);
    }
  }
}

async function main() {
  const each = (length, make) => Promise.all(Array.from({ length }, (_, n) => make(n)));
  const work = await each(clients, (client) =>
    each(moves / MOVES_A_MATCH, (n) => seated(`${round}-${client}-${n}`)),
  );
  const latencies = [];
  const began = performance.now();
  await Promise.all(work.map((matches) => play(matches, latencies)));
  console.log(JSON.stringify({ seconds: (performance.now() - began) / 1000, latencies }));
  for (const { socket } of work.flat()) socket.close();
}

main();
