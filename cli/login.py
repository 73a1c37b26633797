"""`drey login`: a token for this machine's programs, which the player approves on the page."""

from pathlib import Path
from urllib.parse import quote

import click

from drey.audit.reading.links import server_of
from drey.cli.printing import BadInput, say
from drey.cli.settings import setting
from drey.domain.words.lines import inert
from drey.files.atomic import written_whole
from drey.kit.client.blocking import Client
from drey.kit.client.records import usual_folder
from drey.transport.errors import BadProxy, ClientError

_LONGEST_FILE = 4096

_PATIENCE_SECONDS = 15

client_dir_option = setting(
    "client_dir",
    type=click.Path(file_okay=False, readable=False, path_type=Path),
    help="Where tokens, keys, receipts and evidence are kept. By default ~/.config/drey.",
)


@click.command("login")
@setting("url", required=True, metavar="URL", help="The server.")
@click.option(
    "--name", default="drey bot", show_default=True, help="What the player is told is asking."
)
@client_dir_option
def login_command(url: str, name: str, client_dir: Path | None) -> None:
    """Sign in to a server, after which `drey bot` needs no token for it.

    It shows a code, which you approve on the server's page. Its token can read and play, and cannot
    chat or touch the account. The page lists it, and can revoke it.
    """
    try:
        client = Client(url, folder=client_dir, patience=_PATIENCE_SECONDS)
    except ValueError as error:
        raise BadInput(str(error)) from error
    path = _token_file(client_dir, url)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with client:
            # Opened first, so that no approval is spent on a token that cannot be kept.
            with written_whole(path) as file:
                code = client.ask_code(name, scopes=("read", "play"))
                page = code["verification_uri_complete"]
                say(inert(f"Open {page} and approve the code {code['user_code']}."))
                file.write(f"{client.sign_in(code)}\n".encode())
            say(inert(f"Signed in as {client.me()['handle']}. The token is in {path}."))
    except OSError as error:
        raise BadInput(f"cannot keep the token in {path.parent}: {error.strerror}") from error
    except BadProxy as error:
        raise BadInput(str(error)) from None
    except ClientError as error:
        raise click.ClickException(inert(f"not signed in to {client.url}: {error}")) from None


def saved_token(client_dir: Path | None, url: str) -> str:
    path = _token_file(client_dir, url)
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(_LONGEST_FILE)
    except FileNotFoundError:
        raise BadInput("give --token, or first run `drey login` with this --url") from None
    except OSError as error:
        raise BadInput(f"cannot read the token in {path}: {error.strerror}") from error


def _token_file(client_dir: Path | None, url: str) -> Path:
    """By the whole address, so that a token from https is never sent in the clear."""
    return (client_dir or usual_folder()) / "tokens" / quote(server_of(url), safe="")
