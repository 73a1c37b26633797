"""Keeps a compiled copy of this checkout in .venv, and does only what is out of date.

build.py [--dev] [--wheel]    with the tests' tools; with a current wheel in .venv/wheel
build.py --run ARGUMENTS...   and then runs `drey`

A copy, because a compiled editable install leaves libraries that silently hide later edits.
"""

from __future__ import annotations

import fcntl
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Drey needs Python 3.11 or later. Name one with PYTHON=python3.11.")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMPS = VENV / "built"
BUILD_TOOLS = VENV / "build-tools"
WORKSHOP = VENV / "workshop"
WHEELS = VENV / "wheel"
PINS = ROOT / "constraints.txt"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
BUILD_FILES = ("pyproject.toml", "setup.py", "README.md", "LICENSE")
COMPILED_FOLDERS = (".layout/drey/domain/", ".layout/drey/ai/")
MARK = b"# drey: compiled"
PROGRESS_SECONDS = 10
FROM_SOURCE = {"PYTHONPATH": str(ROOT / ".layout")}


class Stamp:
    """What one step was last done from."""

    def __init__(self, name: str, *inputs: object) -> None:
        self._file = STAMPS / name
        self.digest = hashlib.sha256(repr(inputs).encode()).hexdigest()

    @property
    def is_current(self) -> bool:
        return self._file.exists() and self._file.read_text() == self.digest

    @contextmanager
    def renewed(self) -> Iterator[None]:
        self._file.unlink(missing_ok=True)
        yield
        self._file.write_text(self.digest)


class Source:
    """The checkout at one moment, so that an edit during a build is left for the next."""

    def __init__(self) -> None:
        package = ROOT / ".layout" / "drey"
        found = [path for entry in package.iterdir() for path in (entry, *entry.rglob("*"))]
        kept = [path for path in found if path.is_file() and "__pycache__" not in path.parts]
        paths = sorted([*kept, *(ROOT / name for name in BUILD_FILES)])
        self.files = files = {str(path.relative_to(ROOT)): path.read_bytes() for path in paths}
        self.tools = Stamp("tools", build_tools())
        marked = {name: text for name, text in files.items() if text.startswith(MARK)}
        self.workshop = Stamp("workshop", self.tools.digest, files["setup.py"], marked)
        # Compiled code also holds the types and constants of the modules that it imports.
        near = {name: text for name, text in files.items() if name.startswith(COMPILED_FOLDERS)}
        self.libraries = Stamp("libraries", self.workshop.digest, near)
        self.wheel = Stamp("wheel", self.libraries.digest, files)
        self.copy = Stamp("copy", ROOT, self.libraries.digest, files | {"README.md": b""})

    def make_wheel(self, folder: Path, wheels: Path, doing: str, **variables: str) -> Path:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        shutil.rmtree(wheels, ignore_errors=True)
        # Not through pip, which would run setup.py, and so mypyc, three times.
        backend = "import sys, setuptools.build_meta as it; it.build_wheel(sys.argv[1])"
        variables |= {"PYTHONPATH": str(BUILD_TOOLS), "PYTHONHASHSEED": "0"}
        run(doing, [PYTHON, "-S", "-c", backend, wheels], folder, **variables)
        return next(wheels.glob("*.whl"))


def build_tools() -> list[str]:
    """With their pins, and no others, since a change here means compiling again."""
    wanted = PROJECT["build-system"]["requires"]
    pins = [line for line in PINS.read_text("utf-8").splitlines() if "==" in line]
    return wanted + [p for p in pins if any(w.startswith(p.partition("==")[0]) for w in wanted)]


def run(doing: str, command: list[str | Path], folder: Path = ROOT, **variables: str) -> None:
    say(f"{doing}.")
    began = time.monotonic()
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": ""} | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=PROGRESS_SECONDS)
                break
            except subprocess.TimeoutExpired:
                say(f"{doing}, {time.monotonic() - began:.0f} s so far.")
    if process.returncode != 0:
        sys.exit(f"{output}\n{doing} failed; the output is above.")


def say(line: str) -> None:
    sys.stderr.write(f"{line}\n")


@contextmanager
def locked(name: str) -> Iterator[None]:
    STAMPS.mkdir(parents=True, exist_ok=True)
    with (VENV / f"{name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another command to finish {name} Drey.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def make_environment() -> None:
    """Debian's Python can lack the means to put pip in it."""
    has_own = importlib.util.find_spec("ensurepip") is not None
    with locked("installing"):
        stamp = Stamp("environment")
        if PYTHON.exists() and stamp.is_current:
            return
        if not has_own and importlib.util.find_spec("pip") is None:
            sys.exit("This Python has no pip. On Debian or Ubuntu, `apt install python3-venv`.")
        say("Making an environment in .venv.")
        for other in STAMPS.iterdir():
            other.unlink()
        with stamp.renewed():
            venv.create(VENV, symlinks=True, with_pip=has_own)


def pip_install(doing: str, *arguments: str | Path) -> None:
    own = (VENV / "bin" / "pip").exists()
    pip = [PYTHON, "-m", "pip"] if own else [sys.executable, "-m", "pip", "--python", PYTHON]
    run(doing, [*pip, "install", "--no-compile", "--constraint", PINS, *arguments])


def install_dependencies(*, dev: bool) -> None:
    needed = PROJECT["project"]["dependencies"]
    for_tests = needed + PROJECT["project"]["optional-dependencies"]["dev"]
    least = Stamp("dependencies", needed, PINS.read_bytes())
    stamp = Stamp("dev", for_tests, PINS.read_bytes()) if dev else least
    with locked("installing"):
        if not (least.is_current and stamp.is_current):
            with least.renewed(), stamp.renewed():
                pip_install("Installing what Drey needs", *(for_tests if dev else needed))


def compile_libraries(source: Source, *, wheel: bool) -> None:
    if not source.tools.is_current:
        with source.tools.renewed():
            shutil.rmtree(BUILD_TOOLS, ignore_errors=True)
            pip_install("Installing the build's tools", "--target", BUILD_TOOLS, *build_tools())
    if source.libraries.is_current and (source.wheel.is_current or not wheel):
        return
    if source.workshop.is_current:
        # mypyc leaves a C file alone if it would be the same, and its library is then kept.
        doing = "Checking that the compiled code still holds"
        shutil.rmtree(WORKSHOP / ".layout")
        for path in list(WORKSHOP.glob("build/lib*/**/*")):
            if path.is_file() and path.suffix != ".so":
                path.unlink()
    else:
        doing = "Compiling the rules and the search"
        shutil.rmtree(WORKSHOP, ignore_errors=True)
    with source.workshop.renewed(), source.libraries.renewed(), source.wheel.renewed():
        source.make_wheel(WORKSHOP, WHEELS, doing)


def install_copy(source: Source) -> None:
    """The source as it is now, and over it the libraries of the last wheel."""
    if source.copy.is_current:
        return
    with source.copy.renewed(), tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plain = source.make_wheel(folder, folder / "dist", "Packing Drey", DREY_COMPILE="0")
        packages = site_packages()
        shutil.rmtree(packages / "drey", ignore_errors=True)
        pip_install("Installing Drey into .venv", "--no-deps", "--force-reinstall", plain)
        with zipfile.ZipFile(next(WHEELS.glob("*.whl"))) as wheel:
            wheel.extractall(packages, [name for name in wheel.namelist() if name.endswith(".so")])


def write_bytecode(package: str = "") -> None:
    """Apart from the installs, so that a first server does not wait for it."""
    packages = site_packages()
    stamp = Stamp("bytecode", {it.name: it.stat().st_mtime for it in packages.glob("*.dist-info")})
    if not stamp.is_current:
        with stamp.renewed():
            script = "import compileall, sys; compileall.compile_dir(sys.argv[1], quiet=2)"
            run("Writing bytecode", [PYTHON, "-c", script, packages / package])


def write_bytecode_of_tests() -> None:
    """Or each of pytest's processes would. It is for them to report a test that does not load."""
    say("Reading the tests.")
    variables = os.environ | FROM_SOURCE | {"PYTHONDONTWRITEBYTECODE": ""}
    collect = [PYTHON, "-m", "pytest", "--collect-only"]
    subprocess.run(collect, cwd=ROOT, env=variables, capture_output=True)


def site_packages() -> Path:
    ask = [PYTHON, "-c", "import sysconfig; print(sysconfig.get_path('platlib'), end='')"]
    return Path(os.fsdecode(subprocess.check_output(ask)))


def get_test_tools() -> None:
    path = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    variables = os.environ | FROM_SOURCE | {"PATH": path}
    if status := subprocess.call([PYTHON, ROOT / "scripts" / "get_tools.py"], env=variables):
        sys.exit(status)


def build(*, dev: bool = False, wheel: bool = False) -> None:
    with locked("compiling"), ThreadPoolExecutor(1) as pool:
        source = Source()
        compiling = pool.submit(compile_libraries, source, wheel=wheel)
        install_dependencies(dev=dev)
        if dev:
            get_test_tools()
        if not source.libraries.is_current:
            # While the compiler keeps one core busy.
            write_bytecode_of_tests() if dev else write_bytecode()
        compiling.result()
        with locked("installing"):
            install_copy(source)
            write_bytecode("drey" if dev else "")  # The tests write the rest as they need it.


def run_drey(arguments: list[str]) -> None:
    """A server does not wait for the compiler. It starts from the source, and builds meanwhile."""
    if arguments[:1] == ["serve"] and not Source().libraries.is_current:
        install_dependencies(dev=False)
        variables = os.environ | FROM_SOURCE | {"DREY_BUILD_SCRIPT": str(Path(__file__).resolve())}
        os.execve(PYTHON, [PYTHON, "-P", "-m", "drey", *arguments], variables)
    build()
    os.execv(PYTHON.with_name("drey"), [PYTHON.with_name("drey"), *arguments])


def main(arguments: list[str]) -> None:
    make_environment()
    if arguments[:1] == ["--run"]:
        run_drey(arguments[1:])
    else:
        build(dev="--dev" in arguments, wheel="--wheel" in arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Cannot build Drey into {VENV}: {error}")
