"""Every kind of move can be made by pointing, and is the very move that the server records."""

import pytest

from drey.domain.catalog import game_named
from tests.waiting import until

SEEDS = range(30)
PATHS = """async ([view, move]) => {
    const game = (await import(`/web/games/${view.game}/index.js`))[view.game];
    return game.paths(move, { view, state: view.state });
}"""


def kinds_of(game):
    return {move.__struct_config__.tag for move in game_named(game).move_types}


def point_at(visitor, view, move):
    page = visitor.page
    for step in page.evaluate(PATHS, [view, move])[-1]:
        page.locator(f'.target[data-at="{step}"]').click()
    (made,) = until(lambda: visitor.api(f"/events?after={view['version']}&limit=1")["items"])
    assert made["data"]["move"] == move


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "options", "kinds"),
    [
        ("nuts", {"goal": 30}, kinds_of("nuts")),
        ("squirrels", {}, kinds_of("squirrels")),
        ("truffles", {"clever": True}, kinds_of("truffles") - {"take_hidden_truffle"}),
        ("truffles", {"expert": True}, {"take_hidden_truffle"}),
    ],
    ids=["nuts", "squirrels", "clever-truffles", "expert-truffles"],
)
def test_every_kind_of_move_is_made_by_its_clicks(visitor, game, options, kinds):
    untried = set(kinds)

    def novel(view):
        return [move for move in view["legal_moves"] if move["type"] in untried]

    for seed in SEEDS:
        visitor.sit_down(game, options=options, seed=seed)
        while untried:
            view = visitor.play_through_api(visitor.keen_move, stop=novel)
            if not (moves := novel(view)):
                break
            point_at(visitor, view, moves[-1])
            untried.remove(moves[-1]["type"])
        if not untried:
            break
    assert not untried
