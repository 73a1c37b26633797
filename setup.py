"""Compiles the rules and the search with mypyc. Everything else is declared in pyproject.toml."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from shlex import split

from setuptools import Extension, setup

MARK = "# drey: compiled"
"""A module whose first line is this is compiled, so that a new game needs no entry here."""


def marked_modules() -> list[str]:
    root = Path(".layout/drey")
    sources = (path for folder in ("domain", "ai") for path in (root / folder).rglob("*.py"))
    return sorted(str(path) for path in sources if path.read_text("utf-8").startswith(MARK))


def can_compile() -> bool:
    compiler = split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.c")
        probe.write_text("#include <Python.h>\n")
        command = [*compiler, f"-I{sysconfig.get_path('include')}", "-c", probe.name]
        try:
            return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0
        except OSError:
            return False


def extensions() -> list[Extension]:
    if os.environ.get("DREY_COMPILE") == "0":
        return []
    if not can_compile():
        print("drey: no C compiler or no Python headers, so bots will be slower", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    os.environ["MYPYPATH"] = ".layout"
    # One group, because a native subclass must share its base's build. The group's name puts
    # the shared library inside the package, so that only `drey` enters the import namespace.
    flags = ["--config-file=", "--explicit-package-bases"]
    # The rest of the package is not checked here, since its libraries may not be installed yet.
    flags += ["--follow-imports=silent", "--no-site-packages"]
    compiled = mypycify([*flags, *marked_modules()], group_name="drey.native", debug_level="0")
    for extension in compiled:
        # A fused multiply-add rounds differently, and an auditor must get the bot's very move.
        extension.extra_compile_args = [*extension.extra_compile_args, "-ffp-contract=off"]
    return compiled


# Each module has a small library that loads the large one. They are built while that is.
setup(ext_modules=extensions(), options={"build_ext": {"parallel": 2}})
