// Holds a history to what a player kept from the time of play.

import { canonical, demand } from "./notation.js";

/** Whether `part` is `whole` with some members left out, as a filtered event is. @param {any} part @param {any} whole @returns {boolean} */
function isPartOf(part, whole) {
  const isObject = (/** @type {unknown} */ value) => value?.constructor === Object;
  if (!isObject(part) || !isObject(whole)) return canonical(part) === canonical(whole);
  return Object.keys(part).every(
    (key) => Object.hasOwn(whole, key) && isPartOf(part[key], whole[key]),
  );
}

/** @param {RecordedEvent[]} events @param {Evidence} evidence */
export function checkKept(events, evidence) {
  const { table, seat, receipts = [], pledge, seen = [], moves = [], shown } = evidence;
  const [terms, ending] = [events[0].data, events[events.length - 1].data];
  demand(table === undefined || table === terms.table, "link", "it is another table’s history");
  for (const { version, head } of receipts) {
    const holds = events[version - 1]?.hash === head;
    demand(holds, "receipt", "the history up to here is not what was shown during play", version);
  }
  if (pledge) {
    const own = events.find(({ type, data }) => type === "cut_pledged" && data.seat === seat);
    demand(own?.data.pledge === pledge, "receipt", "the pledge that the server took is not in it");
  }
  for (const event of seen) {
    const holds = isPartOf(event, events[event.version - 1]);
    demand(holds, "seen", "the event that was shown is not the history’s", event.version);
  }
  const made = new Map(
    events.flatMap(({ type, data }) => (type === "move_made" ? [[data.ply, data]] : [])),
  );
  for (const { ply, move } of moves) {
    const holds =
      isPartOf({ seat, by: "human" }, made.get(ply)) &&
      canonical(made.get(ply).move) === canonical(move);
    demand(holds, "seen", `move ${ply + 1} is not the one that was sent and accepted`);
  }
  const { game, commitment } = terms;
  const holds = !shown || isPartOf(shown, { game, commitment, result: ending.result });
  demand(holds, "seen", "the result or the table that was shown is not the history’s");
}
