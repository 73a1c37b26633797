// Plays a game over the event stream, and prints its history for an audit.
// npm ci && npm run build && npm run --silent play -- http://127.0.0.1:8000 | drey verify -

import { client } from "./generated/drey/client.gen.js";
import * as drey from "./generated/drey/index.js";

client.setConfig({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

const { data: made } = await drey.createTable({
  body: { game: "truffles", seats: 2, name: "Hey", bot_level: "easy" },
  throwOnError: true,
});
const table = { path: { id: made.table.id }, auth: made.token, throwOnError: true } as const;
await drey.startTable(table);

const { stream } = await drey.streamEvents(table);
for await (const event of stream) {
  // The generator adds `void` for the route's 204. Checking `type` narrows `data`.
  if (event && event.type === "table_ended") console.error(`The table has ended: ${event.data.reason}`);
  const { data: view } = await drey.getTable(table);
  const move = view.legal_moves[Math.floor(Math.random() * view.legal_moves.length)];
  if (move) await drey.makeMove({ ...table, body: { ply: view.ply, move } });
}

const { data: history } = await drey.getHistory(table);
process.stdout.write(history);
