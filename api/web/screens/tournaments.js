// The tournaments that there are, and making one.

import { account } from "../client/storage.js";
import { askTournament, createTournament, listTournaments } from "../client/tournaments.js";
import { knownGames } from "../games/index.js";
import { coverOf } from "../table/box.js";
import { h, render, valueOf } from "../ui/dom.js";
import {
  clockField,
  dropdown,
  field,
  formOf,
  handleNeeded,
  LEVELS,
  seatsField,
  select,
  toggle,
} from "../ui/fields.js";
import { action } from "../ui/notices.js";
import { Pager } from "../ui/pager.js";
import { entitle } from "../ui/title.js";
import { capitalised, counted, dotted, oneLine } from "../ui/words.js";
import { progressOf, STAGES } from "./tournament.js";

const REFRESH = 5000;
const MOST_ROUNDS = 100;

/** @param {Tournament} tournament @param {KnownGame} game */
function row(tournament, game) {
  const { id, name, organiser, standings } = tournament;
  const isEntered = standings.some(({ handle }) => handle === account()?.handle);
  return h(
    "li",
    { key: id },
    coverOf(game),
    h(
      "div",
      {},
      h(
        "span",
        {},
        h("b", {}, h("bdi", {}, name)),
        " ",
        h("span.state", {}, progressOf(tournament)),
        " ",
        isEntered && h("span.tag", {}, "you are in"),
      ),
      h("small", {}, dotted(game.name, counted(standings.length, "entrant"), `by ${organiser}`)),
    ),
    h("a.button", { href: `#/tournament/${id}` }, "Open"),
  );
}

/** @type {Page} */
export async function tournamentsPage(root, _subject, signal) {
  const games = await knownGames(signal);
  let [game, status] = [games[0], ""];
  const pager = new Pager((cursor) => listTournaments({ status, cursor }, signal), draw);

  const make = action(async (/** @type {SubmitEvent} */ event) => {
    const form = formOf(event);
    const [seats, rounds, turn_seconds] = ["seats", "rounds", "clock"].map((name) =>
      Number(form.get(name)),
    );
    const terms = {
      game: game.id,
      seats,
      rounds,
      turn_seconds,
      bots: form.getAll("bots"),
      rated: form.has("rated"),
    };
    const { id } = await createTournament({ name: oneLine(form.get("name")), ...terms });
    try {
      if (form.has("enter")) await askTournament(id, "entries", "Enter");
    } finally {
      if (!signal.aborted) location.hash = `#/tournament/${id}`;
    }
  });

  /** @param {string} id */
  function chooseGame(id) {
    game = games.find((each) => each.id === id) ?? game;
    draw();
  }

  /** @param {Event} event */
  function filter(event) {
    status = valueOf(event);
    pager.restart();
  }

  const form = () =>
    h(
      "form.stack",
      { onsubmit: make },
      h(
        "div.inline-form",
        {},
        field(
          "Name",
          h("input", {
            name: "name",
            required: true,
            pattern: ".*\\S.*",
            title: "A name needs more than spaces.",
            maxlength: 64,
            autocomplete: "off",
          }),
        ),
        dropdown(
          "Game",
          games.map(({ id, name }) => [id, name]),
          game.id,
          chooseGame,
        ),
      ),
      h("div", { key: game.id }, seatsField(game, game.min_seats)),
      h(
        "div.inline-form",
        {},
        field(
          "Times that all meet",
          h("input", {
            type: "number",
            name: "rounds",
            min: 1,
            max: MOST_ROUNDS,
            value: 1,
            required: true,
          }),
        ),
        clockField([30, 60, 180, 86_400], 180),
      ),
      h(
        "fieldset.row",
        {},
        h("legend", {}, "Bots that take part"),
        LEVELS.map((level) => toggle(capitalised(level), { name: "bots", value: level })),
      ),
      h(
        "div.row",
        {},
        toggle("I play too", { name: "enter", checked: true }),
        toggle("Rated", { name: "rated" }),
      ),
      h("button.button.primary", {}, "Make the tournament"),
    );

  function draw() {
    const rows = (pager.page?.items ?? []).flatMap((each) =>
      games.filter(({ id }) => id === each.game).map((its) => row(each, its)),
    );
    render(
      root,
      h(
        "div.two-up",
        {},
        h(
          "section.panel",
          {},
          h(
            "div.heading",
            {},
            h("h1", {}, "Tournaments"),
            select(
              { "aria-label": "Stage", onchange: filter },
              [["", "All"], ...Object.entries(STAGES)],
              status,
            ),
          ),
          rows.length
            ? h("ul.tables", {}, rows)
            : h("p.muted", {}, "There are none. Anyone with a handle can make one."),
          pager.controls(),
        ),
        h(
          "section.panel.stack",
          {},
          h("h2", {}, "Make one"),
          account() ? form() : handleNeeded("Making or entering one"),
        ),
      ),
    );
  }

  entitle("Tournaments");
  await pager.keepFresh(REFRESH, signal);
}
