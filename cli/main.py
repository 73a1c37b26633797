"""The `drey` command."""

import ast
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.resources import files

import click

from drey.cli.given_games import add_given_games, game_option
from drey.cli.printing import BadInput

# Loaded on demand: an auditor should not wait for a web framework to be imported.
_MODULES = {
    "serve": "serve",
    "worker": "worker",
    "verify": "verify",
    "audit": "audit",
    "evidence": "audit",
    "stats": "stats",
    "replay": "replay",
    "arena": "arena",
    "login": "login",
    "bot": "bot",
    "check-game": "check_game",
    "export": "backup",
    "import": "backup",
    "archive": "backup",
    "reindex": "backup",
    "players": "players",
    "usage": "operator",
    "end": "operator",
}
_GIVE_VERDICTS = ("verify", "audit", "evidence", "stats")
# As sysexits.h and the shell number them.
_CRASHED, _INTERRUPTED, _BROKEN_PIPE = 70, 130, 141


@contextmanager
def _no_verdict_by_accident() -> Iterator[None]:
    """Python and click end all of these with 1, which would say that somebody cheated."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except MemoryError:
        raise BadInput("there is not enough memory for this input") from None
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the last flush.
        raise SystemExit(_BROKEN_PIPE) from None
    except Exception:
        traceback.print_exc()
        raise SystemExit(_CRASHED) from None


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"drey.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, _function_of(cmd_name))
        if cmd_name != "check-game" and all(p.name != "given_games" for p in command.params):
            command.params.append(game_option(cmd_name))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary_of(name)) for name in _MODULES])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in _GIVE_VERDICTS:
            ctx.with_resource(_no_verdict_by_accident())
        if args[0] in _MODULES and args[0] != "check-game":
            add_given_games(args[0], args[1:])
        return super().resolve_command(ctx, args)


def _function_of(command: str) -> str:
    return f"{command.replace('-', '_')}_command"


def _summary_of(command: str) -> str:
    """From the source, since the server's commands cannot be imported on Windows."""
    source = files("drey.cli").joinpath(f"{_MODULES[command]}.py").read_bytes()
    functions = {it.name: it for it in ast.parse(source).body if isinstance(it, ast.FunctionDef)}
    return (ast.get_docstring(functions[_function_of(command)]) or "").partition("\n")[0]


@click.group("drey", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="drey")
def main() -> None:
    """A referee for hidden-information tabletop games, with fair bots and offline audits."""
