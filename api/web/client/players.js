// The routes of players: a handle, its tokens, its record, and finding company.

import { command, get, randomHex, withQuery } from "./http.js";
import { account, keepAccount } from "./storage.js";
import { PAGE_SIZE } from "./tables.js";

/** @param {AbortSignal} signal */
export const asPlayer = (signal) => ({ signal, token: account()?.token });

/** @param {string} handle @param {AbortSignal} signal */
export async function register(handle, signal) {
  const { token, player } = await command("Choose a handle", "v1/players", {
    signal,
    body: { handle },
  });
  keepAccount({ handle: player.handle, token });
}

/** @param {string} token @param {AbortSignal} signal @returns {Promise<Profile>} */
export const holderOf = (token, signal) => get("v1/me", { signal, token });

/** @param {string} handle @param {AbortSignal} signal @returns {Promise<Profile>} */
export const profileOf = (handle, signal) =>
  get(`v1/players/${encodeURIComponent(handle)}`, { signal });

/** @param {string} handle @param {string | undefined} cursor @param {AbortSignal} signal @returns {Promise<Paged<View>>} */
export const publicTablesOf = (handle, cursor, signal) =>
  get(withQuery(`v1/players/${handle}/tables`, { cursor, limit: PAGE_SIZE, text: true }), {
    signal,
  });

/** @param {{status?: string, cursor?: string, limit: number}} query @param {AbortSignal} signal @returns {Promise<Paged<View>>} */
export const playersTables = (query, signal) =>
  get(withQuery("v1/me/tables", { ...query, text: true }), asPlayer(signal));

/** @param {string} game @param {{kind?: string, cursor?: string, limit: number}} query @param {AbortSignal} signal @returns {Promise<Leaderboard>} */
export const leaderboard = (game, query, signal) =>
  get(withQuery(`v1/games/${game}/leaderboard`, query), { signal });

/** The id of the table at which the player now sits. @param {{game: string, seats: number, rated: boolean, bots_after?: number}} wish @param {AbortSignal} signal @returns {Promise<string>} */
export async function seek(wish, signal) {
  const body = { ...wish, entropy: randomHex() };
  return (await command("Find players", "v1/seeks", { ...asPlayer(signal), body })).table.id;
}

/** @param {AbortSignal} signal @param {string} [token] @returns {Promise<Device[]>} */
export const listDevices = async (signal, token = account()?.token) =>
  (await get("v1/me/tokens", { signal, token })).items;

/** @param {string} label @param {AbortSignal} signal @param {string} [token] @returns {Promise<{id: string, token: string}>} */
export const addDevice = (label, signal, token = account()?.token) =>
  command("Add a device", "v1/me/tokens", { signal, token, body: { label } });

/** @param {string} id @param {AbortSignal} signal @param {string} [token] */
export const removeDevice = (id, signal, token = account()?.token) =>
  command("Sign a device out", `v1/me/tokens/${id}`, { signal, token, method: "DELETE" });

/** @param {AbortSignal} signal */
export async function deleteAccount(signal) {
  await command("Delete the handle", "v1/me", { ...asPlayer(signal), method: "DELETE" });
  keepAccount(null);
}
