"""The rule that an illegal move breaks. Each rests on the table and the mover's own hand."""

from drey.domain.games.bits import holds
from drey.domain.games.squirrels import moves, rules
from drey.domain.games.squirrels.grid import cell_at
from drey.domain.games.squirrels.rules import Park
from drey.domain.shapes import Move

_ASKED = {
    rules.PLACING: "every squirrel is placed in the Park before the first turn",
    rules.BURYING: "after a dig, a card from your hand must be buried in that cell",
    rules.DISCARDING: "after foraging, two cards must be discarded",
}
_ACTIONS_SPENT = "a fall turn has at most 2 actions"


def objection(park: Park, move: Move) -> str:
    match move, park.phase:
        case moves.PlaceSquirrel(row, column), rules.PLACING:
            return _off_grid(park, row, column) or "a squirrel may not start on the fox's edge"
        case moves.SquirrelBury(), rules.BURYING:
            return "only a card in your hand can be buried"
        case moves.SquirrelDiscard(), rules.DISCARDING:
            return "both discards must be cards in your hand"
        case _, rules.ACTING:
            return _to_turn_move(park, move)
    return _ASKED[park.phase]


def _to_turn_move(park: Park, move: Move) -> str:
    match move:
        case moves.SquirrelStep(row, column):
            return _off_grid(park, row, column) or _to_step(park, cell_at(row, column))
        case moves.SquirrelDig(row, column):
            return _off_grid(park, row, column) or _to_dig(park, cell_at(row, column))
        case moves.SquirrelForage(woods):
            return _to_forage(park, woods)
        case moves.SquirrelBury():
            return "a card is buried only right after a dig in fall"
        case moves.SquirrelDiscard():
            return "cards are discarded only right after foraging"
        case moves.PlaceSquirrel():
            return "a squirrel is placed only once, before the first turn"
    return "in winter you must dig before ending your turn, if you can dig from where you stand"


def _off_grid(park: Park, row: int, column: int) -> str | None:
    grid = park.grid
    if 0 <= row < grid.rows and 0 <= column < grid.columns:
        return None
    return f"the Park has rows 0 to {grid.rows - 1} and columns 0 to {grid.columns - 1}"


def _to_step(park: Park, cell: int) -> str:
    if park.moves_left == 0:
        return "a turn has at most 2 steps"
    if not holds(park.grid.beside(park.mover().cell), cell):
        return "a squirrel moves to an adjacent cell, and never diagonally"
    return "a squirrel may not enter the fox's edge"


def _to_dig(park: Park, cell: int) -> str:
    if park.actions_left == 0:
        return "a winter turn has only 1 dig" if park.winter else _ACTIONS_SPENT
    if holds(park.occupied(), cell):
        return "you may not dig under a squirrel, not even your own"
    if not holds(park.grid.beside(park.mover().cell), cell):
        return "a squirrel digs in an adjacent cell, and never diagonally"
    if not holds(park.open_cells(), cell):
        return "you may not dig on the fox's edge"
    return "the card in that cell has been eaten"


def _to_forage(park: Park, woods: moves.Side) -> str:
    side = moves.SIDE_NAMES.index(woods)
    if park.winter:
        return "there are no Woods to forage in winter"
    if park.actions_left == 0:
        return _ACTIONS_SPENT
    if side == park.fox:
        return "you may not forage in the Woods where the fox is"
    if not park.grid.is_on_edge(park.mover().cell, side):
        return f"foraging in the {woods} Woods takes a squirrel on the Park's {woods} edge"
    return f"the {woods} Woods have run out"
