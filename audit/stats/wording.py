"""Statistics as plain tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from drey.audit.stats.measures import Aspect
from drey.audit.stats.results import Record, Stats
from drey.audit.stats.shuffles import FALSE_ALARM, Bias, Uniformity
from drey.domain.voice import counted
from drey.domain.words.lines import inert

MOST_PLAYERS = 20

_RECORD = "games", "seats", "wins", "win rate", "95% interval", "par"
_ASPECTS: dict[Aspect, str] = {"top": "on top", "depth": "depth", "clumps": "like neighbours"}
_WHAT_IS_SEEN = """\
Each figure is a rise that would be caught at least four times in five: in the share of shuffles
with an item on top, in an item's mean depth in the pile, and in the share of neighbours that are
alike. With a dash, there are too few shuffles to tell, or nothing to measure.
Not caught: smaller biases, a few picked deals among many, and biases that cancel out, such as
favouring one player in whichever seat they sit. Only a cut rules those out."""
_GROSS_BIAS = 0.2
"""A test that could miss this much on top of a pile has told nothing."""


def stats_lines(stats: Stats) -> Iterator[str]:
    """Lines that are safe to print."""
    asides = {"left out": stats.left_out, "repeated": stats.repeated}
    counts = [f"{count:,} {aside}" for aside, count in asides.items() if count]
    yield "; ".join([counted(stats.histories, "sound history"), *counts])
    games = (
        (
            each.game,
            ", ".join(f"{n:,} {how.replace('_', ' ')}" for how, n in sorted(each.endings.items())),
            f"{each.games:,}",
            f"{each.moves / each.games:.0f}",
        )
        for each in stats.games
    )
    yield from _table("By game", ("game", "endings", "games", "mean moves"), games)
    yield from _records("By order of play", "order", stats.orders, _order)
    yield from _records("By level", "level", stats.levels, _level)
    yield from _records("By player", "player", stats.players[:MOST_PLAYERS], _player)
    if stats.players[MOST_PLAYERS:]:
        yield f"  and {len(stats.players) - MOST_PLAYERS:,} more, whom --json lists"
    if stats.orders or stats.levels or stats.players:
        yield "  Wins are of seats. Par is the share that an average seat at the same tables won."
    yield from ("", f"Deals: {stats.deals_in_words()}")
    yield from (inert(f"  {warning}") for warning in stats.deal_warnings())
    yield from _shuffles(stats.shuffles)


def _records(
    title: str, column: str, records: Sequence[Record], whose: Callable[[Record], str]
) -> Iterator[str]:
    rows = (
        (
            *(each.game, whose(each), f"{each.games:,}", f"{each.seats_held:,}"),
            *(f"{each.wins:,}", f"{each.win_rate:.1%}"),
            *("{:.1%} to {:.1%}".format(*each.interval), f"{each.par:.1%}"),
        )
        for each in records
    )
    return _table(title, ("game", column, *_RECORD), rows)


def _order(record: Record) -> str:
    return f"{record.order} of {record.seats}"


def _level(record: Record) -> str:
    return f"{record.level}@{record.bot_version}" if record.bot_version else str(record.level)


def _player(record: Record) -> str:
    return record.player or f"{record.guest} (guest)"


def _shuffles(shuffles: Uniformity) -> Iterator[str]:
    rows = (
        (
            *(pile.game, pile.pile, f"{pile.shuffles:,}"),
            *("-" if least is None else f"{least:.1%}" for least in pile.detectable.values()),
        )
        for pile in shuffles.piles
    )
    if shuffles.piles:
        heads = "game", "pile", "shuffles", *_ASPECTS.values()
        yield from _table(f"Shuffles: {_headline(shuffles)}", heads, rows)
        yield (
            f"  {counted(shuffles.measures, 'measure')} (p <= {shuffles.p:.2g}),"
            f" with at most a {FALSE_ALARM:.0%} chance of a false alarm."
        )
        yield from (f"  {line}" for line in _WHAT_IS_SEEN.splitlines())
    else:
        yield from ("", "Shuffles: there are none to test")
    if shuffles.seeded:
        yield f"  Left out: {counted(shuffles.seeded, 'seeded table')}, as a host chose the deal."
    if shuffles.practice:
        yield f"  Left out of all figures: {counted(shuffles.practice, 'practice table')}."
    yield from map(_bias, shuffles.biases)


def _headline(shuffles: Uniformity) -> str:
    tables, piles = counted(shuffles.tables, "table"), len(shuffles.piles)
    if not shuffles.uniform:
        return f"BIASED, over {tables}"
    untold = sum((pile.detectable["top"] or 1) > _GROSS_BIAS for pile in shuffles.piles)
    if untold == piles:
        return f"too few to tell, in {tables}"
    rest = f"; too few to tell for {untold} of the {piles} piles" if untold else ""
    return f"no sign, in {tables}, of a bias as large as those below{rest}"


def _bias(bias: Bias) -> str:
    what = f"{_ASPECTS[bias.aspect]}{f' of item {bias.item}' if bias.item else ''}"
    figures = f"{bias.seen:.1%}, where {bias.expected:.1%} is fair (p <= {bias.p:.2g})"
    return f"  Bias: {bias.game}, pile {bias.pile}, {what}: {figures}"


def _table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """The first two columns hold words, and the rest figures."""
    cells = [heads, *([*map(inert, row)] for row in rows)]
    if cells[1:]:
        yield from ("", title)
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            padded = (f"{cell:{'<>'[n > 1]}{widths[n]}}" for n, cell in enumerate(row))
            yield f"  {'  '.join(padded)}"
