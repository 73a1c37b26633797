// One table, from the waiting room to the result.

import { Problem } from "../client/http.js";
import { TableClient } from "../client/tables.js";
import { gameNamed } from "../games/index.js";
import { chatPanel } from "../table/chat.js";
import { Feed } from "../table/feed.js";

import { Play } from "../table/play.js";
import { perform } from "../table/stage.js";
import { steer } from "../table/steering.js";
import { waitingRoom } from "../table/waiting.js";
import { render } from "../ui/dom.js";
import { action } from "../ui/notices.js";

/** @type {Page} */
export async function tablePage(root, id, visit) {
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
      return await attend(root, id, AbortSignal.any([visit, viewing.signal]), reopen);
    } catch (error) {
      if (visit.aborted || !viewing.signal.aborted) throw error;
    }
    // Only now, as no call is left that would be refused for the old token.
    if (isLeaving) await action(() => new TableClient(id, visit).ask("leave"))();
  }
}

/** @param {HTMLElement} root @param {string} id @param {AbortSignal} signal @param {(first?: "leave") => void} reopen */
async function attend(root, id, signal, reopen) {
  const table = new TableClient(id, signal);
  const feed = new Feed(table, await table.open());
  const game = await gameNamed(feed.view.game, signal);
  const play = new Play(game, feed, draw);
  const chat = chatPanel(table);
  const refocus = steer(root, play.picker, signal);
  const waiting = waitingRoom(game, table, reopen);

  function draw() {
    if (signal.aborted) return;
    const { view, events } = feed;
    const talk = chat(events, view);
    render(root, view.status === "waiting" ? waiting(view, talk) : play.draw(talk));
    document.title = `${view.legal_moves.length ? "Your move · " : ""}${game.name} · Drey`;
    refocus();
  }

  const ticking = setInterval(() => feed.view.deadline !== null && draw(), 500);
  try {
    await feed.run((events, before, tempo) => {
      table.noteSeen(feed.view);
      draw();
      play.narrate(events);
      return perform(root, game, events, before, tempo);
    });
  } catch (error) {
    // The seat was given up in another tab.
    if (error instanceof Problem && error.status === 401) reopen();
    throw error;
  } finally {
    clearInterval(ticking);
  }
}
