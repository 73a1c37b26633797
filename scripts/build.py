"""Installs a compiled copy of this checkout into .venv, unless the one there is current.

A copy, because a compiled editable install leaves libraries that silently hide later edits.
"""

from __future__ import annotations

import fcntl
import hashlib
import importlib.util
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "built-from"
WHEELS = VENV / "wheel"
PINS = ROOT / "constraints.txt"
BUILD_FILES = ("pyproject.toml", "setup.py", "README.md", "LICENSE")
OLDEST_PYTHON = (3, 11)


def sources() -> list[Path]:
    package = ROOT / ".layout" / "drey"
    found = [path for entry in package.iterdir() for path in (entry, *entry.rglob("*"))]
    kept = [path for path in found if path.is_file() and "__pycache__" not in path.parts]
    return sorted([*kept, *(ROOT / name for name in BUILD_FILES)])


def fingerprint() -> str:
    digest = hashlib.sha256(bytes(ROOT))
    for path in (*sources(), PINS):
        if path.suffix != ".md":
            digest.update(bytes(path) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def pip() -> list[str]:
    """Makes the environment if need be. Debian's Python can lack the means to put pip in it."""
    has_own = importlib.util.find_spec("ensurepip") is not None
    if not has_own and importlib.util.find_spec("pip") is None:
        sys.exit("This Python has no pip. On Debian or Ubuntu, `apt install python3-venv`.")
    if not (VENV / "bin" / "pip").exists():
        venv.create(VENV, symlinks=True, with_pip=has_own)
    if has_own:
        return [str(PYTHON), "-m", "pip"]
    return [sys.executable, "-m", "pip", "--python", str(PYTHON)]


def install(extra: str) -> None:
    print("Building Drey into .venv. This takes a minute or two, once.", file=sys.stderr)
    STAMP.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for path in sources():
            copy = Path(folder, path.relative_to(ROOT))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        shutil.rmtree(WHEELS, ignore_errors=True)
        run_pip("wheel", "--no-deps", "--wheel-dir", str(WHEELS), folder)
    [wheel] = WHEELS.glob("*.whl")
    run_pip("uninstall", "--yes", "drey")
    run_pip("install", "--constraint", str(PINS), f"{wheel}{extra}")


def run_pip(*arguments: str) -> None:
    command = [*pip(), *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}\nThe build failed; pip's output is above.")


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Drey needs Python 3.11 or later. Name one with PYTHON=python3.11.")
    extra = "[dev]" if "--dev" in sys.argv else ""
    VENV.mkdir(exist_ok=True)
    with (VENV / "build.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        wanted = fingerprint() + extra
        if not (PYTHON.exists() and STAMP.exists() and STAMP.read_text().startswith(wanted)):
            install(extra)
            STAMP.write_text(wanted)


if __name__ == "__main__":
    main()
