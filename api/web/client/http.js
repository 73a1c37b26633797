// Calls to the API. Each is safe to repeat, so one that fails on the way is simply sent again.

import { toHex } from "../check/notation.js";

const PATIENCE = 30_000;
const LONGEST_BACKOFF = 3000;
const SLOW = 700;
const STANDSTILL = 3000;

/** The server's refusal, with its reason in words. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

/** Fires `lost` when the server stops answering, `found` whenever it answers, and `waiting`. */
export const connection = new EventTarget();

/** The commands that have been on their way for a noticeable time. @type {Set<{label: string}>} */
export const waiting = new Set();

/** For what goes on wherever the player goes. */
export const ALWAYS = new AbortController().signal;

let clockSkew = 0;

/** The time on the server, whose clock sets the deadlines. */
export const serverNow = () => Date.now() + clockSkew;

export const randomHex = () => toHex(crypto.getRandomValues(new Uint8Array(32)));

/** @param {number} millis @param {AbortSignal} signal @returns {Promise<void>} */
export function sleep(millis, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    setTimeout(() => {
      signal.removeEventListener("abort", abort);
      resolve();
    }, millis);
  });
}

/** For a call that is answered at once, unless the server stands still. @template T @param {Promise<T>} call */
export function promptly(call) {
  const timer = setTimeout(() => connection.dispatchEvent(new Event("lost")), STANDSTILL);
  return call.finally(() => clearTimeout(timer));
}

/** Says that the connection is lost, and waits. @param {number} failures @param {AbortSignal} signal */
export function backOff(failures, signal) {
  signal.throwIfAborted();
  connection.dispatchEvent(new Event("lost"));
  return sleep(Math.min(250 * 2 ** failures, LONGEST_BACKOFF) * (0.5 + Math.random() / 2), signal);
}

/** @param {string | undefined} token @returns {Record<string, string>} */
export const credentials = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

/** @param {Response} response */
export async function problemOf(response) {
  const { code = "unknown", detail = `the server answered ${response.status}` } = await response
    .json()
    .catch(() => ({}));
  return new Problem(response.status, code, detail);
}

/** Whether the server, or a proxy before it, is only away for now. @param {Problem} problem */
export const isOutage = ({ status, code }) => status > 500 && code !== "bots_unavailable";

/**
 * An answer is stamped at some moment between the asking and now, however long either side stood
 * still. So the skew is moved only as far as that requires.
 * @param {Response} response @param {number} askedAt
 */
function noteServerTime(response, askedAt) {
  const stamp = Number(response.headers.get("X-Server-Time"));
  if (stamp) clockSkew = Math.min(Math.max(clockSkew, stamp - Date.now()), stamp - askedAt);
}

/** @param {Response} response @param {Caller["as"]} as */
async function contentOf(response, as) {
  if (as === "bytes") return new Uint8Array(await response.arrayBuffer());
  const isJson = !as && response.headers.get("Content-Type")?.includes("json");
  return isJson ? response.json() : response.text();
}

/** @param {string} path @param {Record<string, unknown>} query members with no value are left out */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length ? `${path}?${search}` : path;
}

/** @param {string} id */
export const tablePath = (id) => `v1/tables/${encodeURIComponent(id)}`;

/** @typedef {{signal: AbortSignal, token?: string, as?: "text" | "bytes"}} Caller */

/** @param {string} path @param {Caller} caller */
export const get = async (path, caller) => (await request(path, caller)).data;

/**
 * Asks the server to change something. While that takes long, it is among the `waiting`.
 * @param {string} label says what, to the player
 * @param {string} path
 * @param {Caller & {body?: object, method?: string, key?: string, after?: Promise<unknown>}} call
 *   `after` is a command that must be answered first
 */
export async function command(label, path, { method = "POST", key = randomHex(), after, ...call }) {
  const entry = { label };
  const tell = () => connection.dispatchEvent(new Event("waiting"));
  const timer = setTimeout(() => waiting.add(entry) && tell(), SLOW);
  try {
    await Promise.allSettled([after]);
    const post = method === "POST" && { key, body: call.body ?? {} };
    return (await request(path, { ...call, method, ...post })).data;
  } finally {
    clearTimeout(timer);
    if (waiting.delete(entry)) tell();
  }
}

/**
 * Outlasts any outage.
 * @param {string} path
 * @param {Caller & {body?: object, method?: string, key?: string}} call
 * @returns {Promise<{data: any, response: Response}>}
 */
export async function request(path, { signal, token, as, body, key, method = "GET" }) {
  const headers = credentials(token);
  if (body) headers["Content-Type"] = "application/json";
  if (key) headers["Idempotency-Key"] = key;
  for (let failures = 0; ; failures += 1) {
    try {
      const askedAt = Date.now();
      const response = await fetch(path, {
        method,
        headers,
        body: JSON.stringify(body),
        cache: "no-store",
        signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]),
      });
      noteServerTime(response, askedAt);
      if (response.status === 429 && method === "GET") {
        await sleep(retryAfter(response), signal);
        continue;
      }
      if (!response.ok) throw await problemOf(response);
      const data = await contentOf(response, as);
      connection.dispatchEvent(new Event("found"));
      return { data, response };
    } catch (error) {
      if (error instanceof Problem && !isOutage(error)) {
        connection.dispatchEvent(new Event("found"));
        throw error;
      }
      await backOff(failures, signal);
    }
  }
}

/** In milliseconds. @param {Response} response */
export const retryAfter = (response) => Number(response.headers.get("Retry-After") ?? 1) * 1000;

/** For `catch`: a refusal is no answer, and anything else is still an error. @param {unknown} error */
export function unlessRefused(error) {
  if (error instanceof Problem) return null;
  throw error;
}
