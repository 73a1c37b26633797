// English for the page's sentences.

const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listed = (items) => LIST.format(items);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "golden_nut" as "Golden Nut". @param {string} id */
export const titled = (id) => id.split("_").map(capitalised).join(" ");

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** In the largest unit that is exact. @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, length] = units.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return counted(seconds / length, unit);
}

const RELATIVE = new Intl.RelativeTimeFormat("en-GB");

/** "5 minutes ago". @param {number} millis how long ago */
export function ago(millis) {
  const units = /** @type {const} */ ([
    ["day", 86_400_000],
    ["hour", 3_600_000],
    ["minute", 60_000],
  ]);
  const found = units.find(([, length]) => millis >= length);
  return found ? RELATIVE.format(-Math.floor(millis / found[1]), found[0]) : "just now";
}

/** Typed or pasted text as the one line that the server takes. @param {unknown} text */
export const oneLine = (text) =>
  String(text ?? "")
    .replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]+/gu, " ")
    .trim();

/** Short facts in a row. @param {unknown[]} facts those that are false or empty are left out */
export const dotted = (...facts) => facts.flat().filter(Boolean).join(" · ");
