// Plays a game over the event stream, and prints its history for an audit.
// npm ci && npm run build && npm run --silent play -- http://127.0.0.1:8000 | drey verify -
// Adding --receipt with the file that it leaves also proves that nobody chose the deal.

import { createHash, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { client } from "./generated/drey/client.gen.js";
import * as drey from "./generated/drey/index.js";

client.setConfig({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

const { data: made } = await drey.createTable({
  body: { game: "truffles", seats: 2, name: "Hey", bot_level: "easy", start: "now", cut: true },
  throwOnError: true,
});
const table = { path: { id: made.table.id }, auth: made.token, throwOnError: true } as const;

const entropy = randomUUID();
const pledge = createHash("sha256").update(entropy).digest("hex");
const { data: asked } = await drey.cutDeal({ ...table, body: { pledge } });
const receipt = { table: asked.id, seat: asked.you, version: asked.version, head: asked.head, entropy };
writeFileSync(`receipt-${asked.id}.json`, JSON.stringify(receipt));
await drey.cutDeal({ ...table, body: { entropy } });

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
