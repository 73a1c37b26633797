// Plays every game to the end against a bot, typed by the OpenAPI document alone.
// npm ci && npm run build && npm run play -- http://127.0.0.1:8000

import createClient from "openapi-fetch";
import type { components, paths } from "./generated/drey.js";

type Schemas = components["schemas"];

const drey = createClient<paths>({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

const tables: Schemas["CreateTable"][] = [
  { game: "nuts", seats: 2 },
  { game: "squirrels", seats: 2 },
  { game: "truffles", seats: 3, options: { clever: true } },
];

function answered<T>({ data, error }: { data?: T; error?: Schemas["Problem"] }): T {
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

async function play(terms: Schemas["CreateTable"]): Promise<Schemas["TableView"]> {
  const { token, table } = answered(
    await drey.POST("/v1/tables", { body: { ...terms, name: "TypeScript", bot_level: "easy" } }),
  );
  const headers = { Authorization: `Bearer ${token}` };
  const path = { id: table.id };
  let view = answered(await drey.POST("/v1/tables/{id}/start", { headers, params: { path } }));
  while (view.status === "playing") {
    const move = view.legal_moves[Math.floor(Math.random() * view.legal_moves.length)];
    view = answered(
      move === undefined
        ? await drey.GET("/v1/tables/{id}", {
            headers,
            params: { path, query: { after: view.version } },
          })
        : await drey.POST("/v1/tables/{id}/moves", {
            headers,
            params: { path },
            body: { ply: view.ply, move },
          }),
    );
  }
  return view;
}

for (const terms of tables) {
  const view = await play(terms);
  // Checking `game` narrows the options, the state and the moves to that game's.
  const aside = view.game === "truffles" ? ` in ${view.state?.turn} turns` : "";
  console.log(`${view.game} ${view.status}${aside}: scores ${view.result?.scores.join(", ")}`);
}
