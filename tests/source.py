"""The checkout's own, uncompiled source, and copies of it to tamper with."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def copy_of_source(folder):
    ignored = shutil.ignore_patterns("__pycache__", "node_modules", "*.egg-info")
    layers = (link.name for link in (ROOT / ".layout/drey").iterdir() if link.is_symlink())
    for name in (".layout", "tests", *layers):
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=ignored)
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder


def replace_once(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1, f"{path.name} has {old!r} {text.count(old)} times"
    path.write_text(text.replace(old, new), "utf-8")


def run_from_source(root, module, *arguments):
    variables = {name: value for name, value in os.environ.items() if "TEST" not in name}
    return subprocess.run(
        [sys.executable, "-m", module, *arguments],
        cwd=root,
        env=variables
        | {"PYTHONPATH": str(root / ".layout"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
