// The notation of docs/history-format.md, on WebCrypto.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const ENCODER = new TextEncoder();

/** A check that failed. `kind` is that of `drey verify`, where it has one. */
export class Fault extends Error {
  /** @param {string} kind @param {string} detail @param {number} [version] */
  constructor(kind, detail, version) {
    super(version ? `version ${version}: ${detail}` : detail);
    this.kind = kind;
  }
}

/** @type {(holds: unknown, kind: string, otherwise: string, version?: number) => asserts holds} */
export const demand = (holds, kind, otherwise, version) => {
  if (!holds) throw new Fault(kind, otherwise, version);
};

/** @param {string} text */
export const utf8 = (text) => /** @type {Bytes} */ (ENCODER.encode(text));

/** @param {Uint8Array} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (two) => parseInt(two, 16));

/** @param {unknown} text @param {number} size in bytes */
export const isHex = (text, size) =>
  typeof text === "string" && text.length === 2 * size && /^[0-9a-f]*$/.test(text);

/** @param {ArrayLike<number>[]} parts */
export function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** @param {any} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}

/** @param {(string | number | Bytes)[]} parts */
export const frame = (...parts) =>
  joined(
    parts.flatMap((part) => {
      const bytes = part instanceof Uint8Array ? part : utf8(String(part));
      const length = new Uint8Array(4);
      new DataView(length.buffer).setUint32(0, bytes.length);
      return [length, bytes];
    }),
  );

/** In hex. @param {string | Bytes} content */
export async function sha256(content) {
  const bytes = typeof content === "string" ? utf8(content) : content;
  return toHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
}

/** @param {string} key in hex */
const importKey = (key) =>
  crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);

/** @param {string} key in hex @param {Bytes} signature @param {Bytes} message */
export const isSigned = async (key, signature, message) =>
  crypto.subtle.verify("Ed25519", await importKey(key), signature, message);

const BASE_POINT = `58${"66".repeat(31)}`;

/** A page on plain http has no WebCrypto, and an older browser's has no Ed25519. */
export const hasWebCrypto = async () =>
  Boolean(await (crypto.subtle && importKey(BASE_POINT).catch(() => null)));
