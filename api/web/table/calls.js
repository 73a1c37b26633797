// The one place, above every screen, that shows what waits for the player.

import { lookAt } from "../client/accounting.js";
import { audit } from "../client/audit.js";
import { alarms } from "../client/own.js";
import { follows } from "../client/rematches.js";
import { refusedAccount } from "../client/storage.js";
import { icon } from "../ui/art.js";
import { byId, h, render } from "../ui/dom.js";
import { action } from "../ui/notices.js";
import { isOnScreen, news } from "./news.js";
import { openFinding } from "./proof.js";
import { calls, ownTables } from "./rows.js";

/** The calls that the player has hidden. Each new turn calls afresh. */
const hidden = new Set();

/** @param {View} view */
const callOf = ({ id, ply, status }) => `${id} ${status} ${ply}`;

/** The result screen has its own offer of the rematch. @param {View} view */
function isShown(view) {
  const [, screen, id = ""] = location.hash.split("/");
  return screen === "table" && (id === view.id || (view.status === "waiting" && follows(view, id)));
}

/** @param {() => void} onclick */
const hideButton = (onclick) =>
  h("button.button.round", { onclick, "aria-label": "Hide this" }, icon("close"));

const explain = action(async (/** @type {string} */ id) =>
  openFinding(await audit(id, (await lookAt(id)) ?? undefined)),
);

/** Whichever clock runs out first comes first. @param {KnownGame[]} games */
function tableCall(games) {
  const views = ownTables()
    .filter(
      (view) => calls(view) && !isShown(view) && !news.has(view.id) && !hidden.has(callOf(view)),
    )
    .sort((a, b) => (a.deadline ?? Number.MAX_VALUE) - (b.deadline ?? Number.MAX_VALUE));
  // The front page lists them all.
  if (!views.length || location.hash.length <= "#/".length) return null;
  const [first, ...others] = views;
  const game = games.find(({ id }) => id === first.game)?.name ?? first.game;
  const hide = () => {
    for (const view of views) hidden.add(callOf(view));
    drawCalls(games);
  };
  return h(
    "div.call",
    { key: "tables" },
    h("p", {}, h("b", {}, calls(first)), ` · ${game}`),
    others.length > 0 && h("a", { href: "#/" }, `${others.length} more`),
    h("a.button.primary", { href: `#/table/${first.id}` }, "Go"),
    hideButton(hide),
  );
}

/** @param {KnownGame[]} games */
function newsCall(games) {
  const [id, text] = [...news].findLast(([each]) => !isOnScreen(each)) ?? [];
  if (!id) return null;
  return h(
    "div.call",
    { key: "news" },
    h("p", {}, text),
    h("a.button", { href: `#/table/${id}` }, "Look"),
    hideButton(() => (news.delete(id), drawCalls(games))),
  );
}

function alarmCall() {
  const id = alarms().find((each) => !isOnScreen(each));
  return (
    id &&
    h(
      "div.call.failed",
      { key: "alarm" },
      h("p", {}, h("b", {}, "One of your games failed its check.")),
      h("button.button", { onclick: () => explain(id) }, "See why"),
    )
  );
}

function refusalCall() {
  const refused = refusedAccount();
  if (!refused) return null;
  const text = refused.isBarred
    ? `The operator has barred ${refused.handle}.`
    : `This server does not know ${refused.handle} just now. This browser keeps the handle.`;
  return h("div.call", { key: "refused" }, h("p", {}, text));
}

/** @param {KnownGame[]} games */
export const drawCalls = (games) =>
  render(byId("calls"), [refusalCall(), alarmCall(), tableCall(games) ?? newsCall(games)]);
