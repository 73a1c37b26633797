// Plays every game at once against bots, from a player's feed, typed by the OpenAPI document alone.
// npm ci && npm run build && npm run play -- http://127.0.0.1:8000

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

for (const terms of tables) {
  const body = { ...terms, bot_level: "easy", start: "now" } as const;
  answered(await drey.POST("/v1/tables", { headers, body }));
}

let after: string | undefined;
for (let playing = tables.length; playing > 0; ) {
  const query = { after, wait: 60 };
  const page = answered(await drey.GET("/v1/me/feed", { headers, params: { query } }));
  for (const { type, view } of page.items) {
    const move = view?.legal_moves[Math.floor(Math.random() * view.legal_moves.length)];
    if (view && move) {
      const params = { path: { id: view.id } };
      const body = { ply: view.ply, move };
      answered(await drey.POST("/v1/tables/{id}/moves", { headers, params, body }));
    }
    if (type === "ended") playing -= 1;
  }
  after = page.next;
}

for (const view of answered(await drey.GET("/v1/me/tables", { headers })).items) {
  // Checking `game` narrows the options, the state and the moves to that game's.
  const aside = view.game === "truffles" ? ` in ${view.state?.turn} turns` : "";
  console.log(`${view.game} ${view.status}${aside}: scores ${view.result?.scores.join(", ")}`);
}
