// One table, from the waiting room to the result.

import { connection, Problem, serverNow } from "../client/http.js";
import { tokenFor } from "../client/storage.js";
import { TableClient } from "../client/tables.js";
import { gameNamed } from "../games/index.js";
import { Chat } from "../table/chat.js";
import { Feed } from "../table/feed.js";
import { Frame } from "../table/frame.js";
import { logPanel } from "../table/log.js";
import { attendSeek, seeksAgain } from "../table/pairing.js";
import { Play } from "../table/play.js";
import { recalls } from "../table/scene.js";
import { perform } from "../table/stage.js";
import { steer } from "../table/steering.js";
import { WaitingRoom } from "../table/waiting.js";
import { render } from "../ui/dom.js";
import { action, complain, notify } from "../ui/notices.js";
import { entitle, noteTurn } from "../ui/title.js";

/** @type {Page} */
export async function tablePage(root, [id], visit) {
  if (await seeksAgain(id, visit)) return;
  const noteSeek = attendSeek(id, visit);
  // Sitting down or getting up changes who is looking, so the table is then opened afresh.
  for (;;) {
    const viewing = new AbortController();
    let isLeaving = false;
    /** @param {"leave"} [first] */
    const reopen = (first) => {
      isLeaving = first === "leave";
      viewing.abort();
    };
    try {
      await attend(root, id, AbortSignal.any([visit, viewing.signal]), reopen, noteSeek);
      return;
    } catch (error) {
      if (visit.aborted || !viewing.signal.aborted) throw error;
    }
    // Only now, as no call is left that would be refused for the old token.
    if (isLeaving) await new TableClient(id, visit).ask("leave", "Leave").catch(complain);
  }
}

/** @param {HTMLElement} root @param {string} id @param {AbortSignal} signal @param {(first?: "leave") => void} reopen @param {(view: View) => void} noteSeek */
async function attend(root, id, signal, reopen, noteSeek) {
  const table = new TableClient(id, signal);
  const feed = new Feed(table, await table.open());
  const game = await gameNamed(feed.view.game, signal);
  const frame = new Frame(game, draw, signal);
  const play = new Play(game, feed, draw);
  const room = new WaitingRoom(game, table, draw, reopen);
  const chat = new Chat(table, feed.view.version, draw);
  const log = logPanel(game, draw);
  const refocus = steer(root, play.turn.picker, signal);
  entitle(game.name);

  function draw() {
    if (signal.aborted) return;
    const { view } = feed;
    noteSeek(view);
    const parts = view.status === "waiting" ? room.parts(view) : play.parts();
    chat.hear(feed.events, frame.showsSide);
    const tools = [frame.opener("talk", "Log and talk", chat.unread.length), parts.tools];
    const side = [
      log(feed.seen, recalls(game)),
      chat.teaser(view, () => frame.open(true)),
      chat.panel(view, view.host || view.you !== null),
    ];
    render(root, frame.draw(view, { ...parts, tools, side }));
    noteTurn(view, game.name);
    refocus(view.ply);
  }

  // Another tab, or a command from before a reload, may sit down or get up.
  const followToken = () => tokenFor(id) !== table.token && reopen();
  addEventListener("storage", followToken, { signal });
  followToken();
  const renew = action(() => feed.renewDeadline());
  let isInDoubt = false;
  connection.addEventListener("lost", () => (isInDoubt = true), { signal });
  const ticking = setInterval(() => {
    const { deadline, starts_at: start } = feed.view;
    if (deadline && (isInDoubt || deadline < serverNow())) renew();
    isInDoubt = false;
    if (deadline ?? start) draw();
  }, 500);
  try {
    await feed.run((events, before, tempo) => {
      // A player's token stays the same when they sit down elsewhere, but their events do not.
      if (feed.view.you !== before.you) reopen();
      draw();
      play.narrate(events);
      return perform(root, game, events, before, tempo);
    });
  } catch (error) {
    if (error instanceof Problem && error.code === "token_revoked") {
      notify("You no longer have a seat here.");
      reopen();
    }
    throw error;
  } finally {
    clearInterval(ticking);
  }
  await play.ending.follow(feed.view);
}
