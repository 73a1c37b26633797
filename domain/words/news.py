"""The items of a player's feed in words. Each names its game, since a feed has many tables."""

from drey.domain.table.state import Table
from drey.domain.words.narrator import Narrator


def headline(type: str, table: Table, handle: str) -> str:
    host, game = table.terms.host, f"{'rated ' * table.is_rated}game of {table.game.name}"
    by = host.handle if host else "A guest"
    if type == "ended" and table.ending is not None:
        narrator = Narrator(table, table.viewer(table.holder_of(handle)))
        return f"Your {game} is over. {narrator.sentence(table.ending)}"
    return {
        "invited": f"{by} invites you to a {game}.",
        "rematch_offered": f"{by} offers you another {game}.",
        "your_cut": f"Your {game} waits for your cut.",
        "seats_changed": f"The seats at your {game} have changed."
        if table.holder_of(handle) or handle in table.invited
        else f"You no longer have a seat at the {game}.",
        "started": f"Your {game} has started.",
    }.get(type, f"It is your move in a {game}.")
