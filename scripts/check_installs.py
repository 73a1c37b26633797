"""Tries each way to install the last commit, on the oldest and the newest Python that Drey claims.

python scripts/check_installs.py [PYTHON_VERSION...]

The wheel is compiled from the sdist. The sdist itself and the git URL are installed as on a machine
with no compiler, and on the oldest Python the URL gets the lowest versions that Drey asks for.
"""

import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from drey.cli.local_redis.download import fetched

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OLDEST = PROJECT["requires-python"].removeprefix(">=")
NEWEST = "3.15"


def run(*command: str | Path, folder: Path = ROOT) -> None:
    if subprocess.call(command, cwd=folder) != 0:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def floors() -> str:
    stated = (re.match(r"([\w-]+).*?[>~=]=([\d.]+)", each) for each in PROJECT["dependencies"])
    return "".join(f"{found[1]}=={found[2]}\n" for found in stated)


def check(version: str, folder: Path) -> None:
    python = fetched("python", version, print) / "python"
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(python, "-m", "venv", folder / "tools")
    tools = folder / "tools/bin/python"
    run(tools, "-m", "pip", "install", "--quiet", "build")
    run(tools, "-m", "build", "--quiet", "--outdir", folder / "dist", folder / "clone")
    [wheel], [sdist] = folder.glob("dist/*.whl"), folder.glob("dist/*.tar.gz")
    (folder / "floors.txt").write_text(floors() if version == OLDEST else "")
    url = f"git+{(folder / 'clone').as_uri()}"
    for arguments in (
        [wheel],
        [sdist, "--no-compiler"],
        [url, "--no-compiler", "--constraint", folder / "floors.txt"],
    ):
        run(sys.executable, "scripts/check_install.py", "--python", python, *arguments)


if __name__ == "__main__":
    for version in sys.argv[1:] or (OLDEST, NEWEST):
        with tempfile.TemporaryDirectory() as name:
            check(version, Path(name))
        print(f"All three work on Python {version}.")
