"""Programs from conda-forge, fetched once into the user's cache. It needs no conda and no root."""

import asyncio
import fcntl
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


class FetchFailed(Exception):
    pass


def cache_folder() -> Path:
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "drey"
    except RuntimeError:
        raise FetchFailed("this user has no home to keep it in; set XDG_CACHE_HOME") from None


def fetched(package: str, version: str, say: Callable[[str], None]) -> Path:
    """The `bin` folder of this package's own environment."""
    prefix = cache_folder() / f"{package}-{version}"
    complete = prefix / ".complete"
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with (prefix / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                say(f"Fetching {package} {version} from conda-forge into {prefix}, once.")
                _install_apart(f"{package}={version}", prefix)
                complete.touch()
    except OSError as error:
        raise FetchFailed(f"{prefix}: {error.strerror}") from error
    return prefix / "bin"


def _install_apart(spec: str, prefix: Path) -> None:
    # rattler leaves threads running, and the caller is about to fork.
    command = [sys.executable, "-m", __name__, spec, str(prefix)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise FetchFailed(done.stderr.strip() or f"exit code {done.returncode}")


async def _install(spec: str, prefix: Path) -> None:
    import rattler

    downloads = cache_folder() / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
    except Exception as failure:  # rattler's errors have no base of their own.
        print(" ".join(str(failure).split()), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # Its threads can crash an interpreter that is shutting down.
