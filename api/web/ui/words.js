// English for the page's sentences.

const LIST = new Intl.ListFormat("en-GB");

/** @param {string[]} items */
export const listed = (items) => LIST.format(items);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} noun */
export const a = (noun) => `${/^[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;

/** "golden_nut" as "Golden Nut". @param {string} id */
export const titled = (id) => id.split("_").map(capitalised).join(" ");

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** "lift a pile" as "lifts a pile". @param {string} phrase */
export function thirdPerson(phrase) {
  return phrase.replace(/^\w+/, (verb) => {
    if (verb === "have") return "has";
    if (verb === "are") return "is";
    if (/[^aeiou]y$/.test(verb)) return `${verb.slice(0, -1)}ies`;
    return /(s|sh|ch|o)$/.test(verb) ? `${verb}es` : `${verb}s`;
  });
}

/** In the largest unit that is exact. @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, length] = units.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return counted(seconds / length, unit);
}
