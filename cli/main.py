"""The `drey` command."""

from importlib import import_module

import click

from drey.cli.given_games import add_given_games, game_option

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
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"drey.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        if cmd_name != "check-game" and all(p.name != "given_games" for p in command.params):
            command.params.append(game_option(cmd_name))
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in _MODULES and args[0] != "check-game":
            add_given_games(args[0], args[1:])
        return super().resolve_command(ctx, args)


@click.group("drey", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="drey")
def main() -> None:
    """A referee for hidden-information tabletop games, with fair bots and offline audits."""
