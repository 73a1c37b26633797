// One table, from the waiting room to the result.

import { Problem } from "../client/http.js";
import { tokenFor } from "../client/storage.js";
import { TableClient } from "../client/tables.js";
import { gameNamed } from "../games/index.js";
import { Chat } from "../table/chat.js";
import { Feed, TICK } from "../table/feed.js";
import { Frame } from "../table/frame.js";
import { logPanel } from "../table/log.js";
import { noteSeats } from "../table/news.js";
import { attendSeek, seeksAgain } from "../table/pairing.js";
import { Play } from "../table/play.js";
import { calls } from "../table/rows.js";
import { recalls } from "../table/scene.js";
import { perform } from "../table/stage.js";
import { steer } from "../table/steering.js";
import { WaitingRoom } from "../table/waiting.js";
import { render } from "../ui/dom.js";
import { complain, notify } from "../ui/notices.js";
import { entitle, noteTurn } from "../ui/title.js";

/** @type {Page} */
export async function tablePage(root, [id], visit) {
  if (await seeksAgain(id, visit)) return;
  const noteSeek = attendSeek(id, visit);
  // Sitting down or getting up changes who is looking, so the table is then opened afresh.
  for (;;) {
    const viewing = new AbortController();
    /** @type {View | undefined} */
    let left;
    /** @param {View} [leaving] */
    const reopen = (leaving) => {
      left = leaving;
      viewing.abort();
    };
    try {
      await attend(root, id, AbortSignal.any([visit, viewing.signal]), reopen, noteSeek);
      return;
    } catch (error) {
      if (visit.aborted || !viewing.signal.aborted) throw error;
    }
    // Only now, as no call is left that would be refused for the old token.
    if (left)
      await new TableClient(id, visit)
        .ask("leave", "Leave", { version: left.version })
        .catch(complain);
  }
}

/** @param {HTMLElement} root @param {string} id @param {AbortSignal} signal @param {(leaving?: View) => void} reopen @param {(view: View) => void} noteSeek */
async function attend(root, id, signal, reopen, noteSeek) {
  const table = new TableClient(id, signal);
  const feed = new Feed(table, await table.open());
  const game = await gameNamed(feed.view.game, signal);
  const frame = new Frame(game, draw, signal);
  const play = new Play(game, feed, draw);
  const room = new WaitingRoom(game, feed, draw, reopen);
  const chat = new Chat(table, draw);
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
    noteTurn(view, calls(view), game.name);
    noteSeats(view, game.name);
    refocus(view.ply);
  }

  // Another tab, or a command from before a reload, may sit down or get up.
  const followToken = () => tokenFor(id) !== table.token && reopen();
  addEventListener("storage", followToken, { signal });
  followToken();
  const ticking = setInterval(() => (feed.view.deadline ?? feed.view.starts_at) && draw(), TICK);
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
  chat.follow();
  await play.ending.follow(feed.view);
}
