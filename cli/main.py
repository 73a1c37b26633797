"""The `drey` command."""

from importlib import import_module

import click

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
    "bot": "bot",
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
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group("drey", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="drey")
def main() -> None:
    """A referee for hidden-information tabletop games, with fair bots and offline audits."""
