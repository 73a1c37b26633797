// Plays every game at once against bots, from a player's feed, typed by the OpenAPI document alone.
// npm ci && npm run build && npm run play -- http://127.0.0.1:8000

import { createHash, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import createClient from "openapi-fetch";
import type { components, paths } from "./generated/drey.js";

type Schemas = components["schemas"];

const baseUrl = process.argv[2] ?? "http://127.0.0.1:8000";
// Of the feed's two media types, this takes the JSON pages.
const drey = createClient<paths, `application/${string}`>({ baseUrl });

const tables: Schemas["CreateTable"][] = [
  { game: "nuts", seats: 2 },
  { game: "squirrels", seats: 2 },
  { game: "truffles", seats: 3, options: { clever: true } },
];

function answered<T>({ data, error }: { data?: T; error?: Schemas["Problem"] }): T {
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

const handle = `TypeScript-${Date.now().toString(36)}`;
const { token } = answered(await drey.POST("/v1/players", { body: { handle, kind: "program" } }));
const headers = { Authorization: `Bearer ${token}` };

// Each deal is cut. With its receipt, `drey verify --receipt` proves that nobody chose it.
for (const terms of tables) {
  const body = { ...terms, bot_level: "easy", start: "now", cut: true } as const;
  const { id } = answered(await drey.POST("/v1/tables", { headers, body })).table;
  const cut = async (step: Schemas["CutDeal"]) =>
    answered(await drey.POST("/v1/tables/{id}/cut", { headers, params: { path: { id } }, body: step }));
  const entropy = randomUUID();
  const { you, version, head } = await cut({ pledge: createHash("sha256").update(entropy).digest("hex") });
  writeFileSync(`receipt-${id}.json`, JSON.stringify({ table: id, seat: you, version, head, entropy }));
  await cut({ entropy });
}

let after: string | undefined;
for (let playing = tables.length; playing > 0; ) {
  const query = { after, wait: 60 };
  const page = answered(await drey.GET("/v1/me/feed", { headers, params: { query } }));
  const moves: Schemas["TableMove"][] = [];
  for (const { type, view } of page.items) {
    const move = view?.legal_moves[Math.floor(Math.random() * view.legal_moves.length)];
    if (view && move) moves.push({ table: view.id, ply: view.ply, move });
    if (type === "ended") playing -= 1;
  }
  const { items } = answered(await drey.POST("/v1/me/moves", { headers, body: { moves } }));
  for (const { problem } of items) if (problem) throw new Error(problem.detail);
  after = page.next;
}

for (const view of answered(await drey.GET("/v1/me/tables", { headers })).items) {
  // Checking `game` narrows the options, the state and the moves to that game's.
  const aside = view.game === "truffles" ? ` in ${view.state?.turn} turns` : "";
  console.log(`${view.game} ${view.status}${aside}: scores ${view.result?.scores.join(", ")}`);
}
