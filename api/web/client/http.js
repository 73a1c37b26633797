// Calls to the API. Each is safe to repeat, so one that fails on the way is simply sent again.

const PATIENCE = 30_000;
const LONGEST_BACKOFF = 3000;

/** The server's refusal, with its reason in words. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

/** Fires `lost` when the server stops answering, and `found` whenever it answers. */
export const connection = new EventTarget();

let clockSkew = 0;

/** The time on the server, whose clock sets the deadlines. */
export const serverNow = () => Date.now() + clockSkew;

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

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

/** @param {Response} response */
function noteServerTime(response) {
  const skew = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  // The header is in whole seconds and may be one behind, so a small difference means nothing.
  clockSkew = Math.abs(skew) > 3000 ? skew : 0;
}

/**
 * A POST if there is a `body`, and otherwise a GET. It outlasts any outage.
 * @param {string} path
 * @param {{signal: AbortSignal, token?: string, body?: object, keyed?: boolean}} call
 * @returns {Promise<{data: any, response: Response}>}
 */
export async function request(path, { signal, token, body, keyed = true }) {
  const headers = credentials(token);
  if (body) headers["Content-Type"] = "application/json";
  if (body && keyed) headers["Idempotency-Key"] = randomHex();
  for (let failures = 0; ; failures += 1) {
    try {
      const response = await fetch(path, {
        method: body ? "POST" : "GET",
        headers,
        body: JSON.stringify(body),
        cache: "no-store",
        signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]),
      });
      const wait = Number(response.headers.get("Retry-After") ?? 1) * 1000;
      if (response.status === 429 && !body) {
        await sleep(wait, signal);
        continue;
      }
      if (!response.ok) throw await problemOf(response);
      const data = await response.json();
      noteServerTime(response);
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
