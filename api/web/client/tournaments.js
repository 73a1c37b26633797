// The routes of tournaments.

import { get, withQuery } from "./http.js";
import { send } from "./outbox.js";
import { account } from "./storage.js";
import { PAGE_SIZE } from "./tables.js";

/** @param {string} id */
const pathOf = (id) => `v1/tournaments/${encodeURIComponent(id)}`;

/** @param {{status: string, cursor?: string}} query @param {AbortSignal} signal @returns {Promise<Paged<Tournament>>} */
export const listTournaments = (query, signal) =>
  get(withQuery("v1/tournaments", { ...query, limit: PAGE_SIZE }), { signal });

/** @param {string} id @param {AbortSignal} signal @returns {Promise<Tournament>} */
export const getTournament = (id, signal) => get(pathOf(id), { signal });

/** @param {string} id @param {string | undefined} cursor @param {AbortSignal} signal @returns {Promise<Paged<Fixture>>} */
export const listFixtures = (id, cursor, signal) =>
  get(withQuery(`${pathOf(id)}/tables`, { cursor, limit: 200 }), { signal });

/** @param {object} body @returns {Promise<Tournament>} */
export const createTournament = (body) =>
  send({ label: "Make the tournament", path: "v1/tournaments", token: account()?.token, body });

/** @param {string} id @param {string} route @param {string} label @returns {Promise<Tournament>} */
export function askTournament(id, route, label) {
  const body = route === "entries" ? { cut: true } : {};
  return send({ label, path: `${pathOf(id)}/${route}`, token: account()?.token, body });
}
