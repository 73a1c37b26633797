"""`drey usage` and `drey end`."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from ipaddress import ip_interface
from typing import Any, TypeVar

import click
import msgspec

from drey.api.http.addresses import Addresses
from drey.cli.connecting import connected_as, store_flags
from drey.cli.key_file import KEY_NAME, key_file_option, read_key
from drey.cli.printing import BadInput, say
from drey.domain.refusals import Refusal
from drey.domain.voice import counted, listed
from drey.domain.words.lines import inert
from drey.services.budgets import MEGABYTE, MINUTE
from drey.services.container import Services
from drey.services.operator import CallerReport
from drey.store.counters.usage import Limits
from drey.store.errors import NoSuchTable
from drey.store.redis.memory import MemoryUse
from drey.store.settings import StoreSettings

T = TypeVar("T")

_MEASURES: dict[str, Callable[[CallerReport], int]] = {
    "stored": lambda report: report.stored,
    "work": lambda report: report.worked,
    "tables": lambda report: len(report.tables),
}
_ROW = "{:<18}  {:>9}  {:>8}  {:>6}  {:>11}  {}"
_PLAYERS_IN_A_ROW = 4


@click.command("usage")
@click.argument("who", metavar="[CALLER]", required=False)
@click.option("--by", type=click.Choice([*_MEASURES]), default="stored", help="What to sort by.")
@click.option("--top", type=click.IntRange(1), default=20, help="How many callers to show.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each caller.")
@key_file_option
@store_flags
def usage_command(who: str | None, by: str, top: int, as_json: bool, **flags: Any) -> None:
    """Show which callers have stored and worked most in their day.

    Addresses are not stored, so each is shown as a digest. Give one as CALLER, or an address, to
    see its players, tournaments and tables.
    """

    async def read(services: Services) -> tuple[list[CallerReport], Limits, MemoryUse]:
        limits = await services.budgets.limits()
        if who is None:
            reports = [*(await services.operator.reports()).values()]
        else:
            reports = [await _report_on(who, services)]
        return reports, limits, await services.memory.fullest(limits.memory)

    reports, limits, memory = _run(flags, read)
    reports = sorted(reports, key=_MEASURES[by], reverse=True)[:top]
    if as_json:
        lines = [msgspec.json.encode(report).decode() for report in reports]
    else:
        lines = [*_table(reports, limits, memory), *(_details(reports[0]) if who else ())]
    for line in lines:
        say(inert(line))


@click.group("end")
def end_command() -> None:
    """End tables with no result. Their histories say that the operator did, and audits report it.

    To keep a player from coming back, `drey players bar` them first.
    """


@end_command.command()
@click.argument("table_id", metavar="ID")
@key_file_option
@store_flags
def table(table_id: str, **flags: Any) -> None:
    """End a table that is waiting or in play."""
    _tell(_run(flags, lambda services: services.operator.end_table(_id_in(table_id))))


@end_command.command()
@click.argument("id")
@key_file_option
@store_flags
def tournament(id: str, **flags: Any) -> None:
    """Call a tournament off, and end its tables in play. Those that are over still count."""
    _tell(_run(flags, lambda services: services.operator.end_tournament(_id_in(id))))


@end_command.command()
@click.argument("who", metavar="CALLER")
@key_file_option
@store_flags
def caller(who: str, **flags: Any) -> None:
    """End all that `drey usage CALLER` lists, whoever else plays there."""

    async def end(services: Services) -> Counter[str]:
        return await services.operator.end_all_of(await _report_on(who, services))

    _tell(_run(flags, end))


def _run(flags: dict[str, Any], work: Callable[[Services], Awaitable[T]]) -> T:
    def services(settings: StoreSettings) -> Services:
        key = read_key(flags["key_file"] or flags["data_dir"] / KEY_NAME)
        return Services(settings, key, upkeep=False)

    async def refusing(opened: Services) -> T:
        try:
            return await work(opened)
        except (Refusal, NoSuchTable) as error:
            raise BadInput(str(error)) from None

    return connected_as(services, flags, refusing)


def _id_in(text: str) -> str:
    """An id, or a link that ends with one."""
    return text.strip().rstrip("/").rpartition("/")[2].lower()


async def _report_on(who: str, services: Services) -> CallerReport:
    digest = who.strip().lower()
    with suppress(ValueError):
        digest = services.callers.digest(Addresses([]).caller(str(ip_interface(digest).ip), []))
    if not re.fullmatch("[0-9a-f]{18}", digest):
        raise BadInput(f"{who[:64]!r} is neither an address nor a caller that `drey usage` shows")
    return (await services.operator.reports()).get(digest, CallerReport(digest))


def _table(reports: list[CallerReport], limits: Limits, memory: MemoryUse) -> Iterator[str]:
    yield _ROW.format("CALLER", "STORED MB", "WORK MIN", "TABLES", "TOURNAMENTS", "PLAYERS")
    for report in reports:
        players = ", ".join(report.players[:_PLAYERS_IN_A_ROW])
        if more := len(report.players[_PLAYERS_IN_A_ROW:]):
            players += f" and {more} more"
        figures = f"{report.stored / MEGABYTE:.2f}", f"{report.worked / MINUTE:.2f}"
        counts = len(report.tables), len(report.tournaments)
        yield _ROW.format(report.caller, *figures, *counts, players).rstrip()
    if limits.stored:
        figures = f"{limits.stored / MEGABYTE:.2f}", f"{limits.worked / MINUTE:.2f}"
        yield _ROW.format("the limit", *figures, limits.running, "", "").rstrip()
    if memory.room:
        yield f"Redis holds {memory.used / MEGABYTE:,.0f} MB of {memory.room / MEGABYTE:,.0f}."


def _details(report: CallerReport) -> Iterator[str]:
    yield from (f"player {handle}" for handle in report.players)
    yield from (f"tournament {id}" for id in report.tournaments)
    yield from (f"table {id}" for id in report.tables)


def _tell(ended: Counter[str]) -> None:
    things = [counted(ended[kind], kind) for kind in ("tournament", "table") if ended[kind]]
    say(f"Ended {listed(things)}." if things else "Nothing was left to end.")
    if left := ended["unreadable table"]:
        raise click.ClickException(
            f"{counted(left, 'table')} could not be read: see `drey reindex`"
        )
