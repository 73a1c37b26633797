"""How fast the search is: `python -m benchmarks.bots.speed`.

It compiles a copy of this checkout with Hearts added, and measures that. Times are CPU times.
With `--hearts` it stops after the race against OpenSpiel.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def build(folder: Path) -> Path:
    """Hearts has to be in the search's own build, like any game whose classes extend it."""
    package = folder / ".layout" / "drey"
    shutil.copytree(
        ROOT / ".layout" / "drey", package, ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copy(Path(__file__).with_name("hearts.py"), package / "ai")
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return package.parent


def main() -> None:
    if sys.argv[1:] not in ([], ["--hearts"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        print("Compiling.", file=sys.stderr)
        variables = os.environ | {"PYTHONPATH": str(build(Path(folder)))}
        command = [sys.executable, "-m", "benchmarks.bots.measures", *sys.argv[1:]]
        sys.exit(subprocess.run(command, cwd=ROOT, env=variables).returncode)


if __name__ == "__main__":
    main()
