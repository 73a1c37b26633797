// The routes of players: a handle, its tokens, its record, and finding company.

import { command, credentials, get, withQuery } from "./http.js";
import { send } from "./outbox.js";
import { account } from "./storage.js";
import { PAGE_SIZE } from "./tables.js";

const LINK_SECONDS = 3600;

/** @param {AbortSignal} signal */
export const asPlayer = (signal) => ({ signal, token: account()?.token });

/** @param {string} handle */
export const register = (handle) =>
  send({ label: "Choose a handle", path: "v1/players", body: { handle }, effect: "registered" });

/** @param {string} code @param {string} label of this browser's new token */
export const recover = (code, label) =>
  send({ label: "Sign in", path: "v1/recoveries", body: { code, label }, effect: "recovered" });

/** When the code that holds was made, if there is one. @param {AbortSignal} signal @returns {Promise<number | null>} */
export const recoveryMadeAt = async (signal) =>
  (await get("v1/me/recovery", asPlayer(signal))).created_at;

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
  const body = { ...wish, cut: true };
  return (await command("Find players", "v1/seeks", { ...asPlayer(signal), body })).table.id;
}

/** Refused if the game has started. It goes out even as the page closes. @param {string} id */
export const withdrawSeek = (id) =>
  fetch(`v1/seeks/${encodeURIComponent(id)}`, {
    method: "DELETE",
    headers: credentials(account()?.token),
    keepalive: true,
  }).then(
    ({ ok }) => ok,
    () => false,
  );

/** @param {AbortSignal} signal @param {string} [token] @returns {Promise<Device[]>} */
export const listDevices = async (signal, token = account()?.token) =>
  (await get("v1/me/tokens", { signal, token })).items;

/** A token to pass on. If a reload loses it, nobody has it. @param {string} label @param {AbortSignal} signal @returns {Promise<{id: string, token: string}>} */
export const addDevice = (label, signal) =>
  command("Add a device", "v1/me/tokens", {
    ...asPlayer(signal),
    body: { label, expires_in: LINK_SECONDS },
  });

/** Exchanges a link's token for one of this browser's own. @param {string} token @param {string} label @param {{handle: string, link: string}} about `link` is the id of that token */
export const exchangeLink = (token, label, about) =>
  send({
    label: "Add this device",
    path: "v1/me/tokens",
    token,
    body: { label },
    effect: "linked",
    about,
  });

/** @param {string} label @param {string} path @param {boolean} endsOwnToken */
const remove = (label, path, endsOwnToken) =>
  send({
    label,
    path,
    method: "DELETE",
    token: account()?.token,
    effect: endsOwnToken ? "signedOut" : undefined,
  });

/** @param {Device} device */
export const removeDevice = ({ id, current }) =>
  remove("Revoke access", `v1/me/tokens/${id}`, current);

export const deleteAccount = () => remove("Delete the handle", "v1/me", true);

/** @param {string} code */
const approvalOf = (code) => `v1/me/approvals/${encodeURIComponent(code)}`;

/** What the program that shows this code asks for. @param {string} code @param {AbortSignal} signal @returns {Promise<Approval>} */
export const askedBy = (code, signal) => get(approvalOf(code), asPlayer(signal));

/** @param {string} code */
export const approve = (code) =>
  send({
    label: "Approve",
    path: "v1/me/approvals",
    token: account()?.token,
    body: { user_code: code },
  });

/** @param {string} code */
export const deny = (code) => remove("Deny", approvalOf(code), false);
