"""How soon a fresh clone serves its page, beside a clone of an earlier commit.

python benchmarks/first_run.py [COMMIT]

Both find pip's downloads and Redis cached, if this checkout has been run before.
"""

import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST_RELEASE = "e34363b"
ROUNDS = 5
# Proving frozen games repeats their searches, which are the same in every version of Drey.
SEARCH = """
import drey, pathlib, sys, time
began = time.process_time()
for path in pathlib.Path(sys.argv[1]).glob("*-bots1.jsonl.gz"):
    assert drey.verify(path, bots=True).verdict == "sound"
print(time.process_time() - began)
"""
_open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def cloned(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=folder, check=True)
    return folder


def first_serve(clone: Path) -> tuple[float, float]:
    """Seconds until the page is served, and until the bots are compiled."""
    began, page, compiled = time.monotonic(), 0.0, 0.0
    with subprocess.Popen(
        ["./drey", "serve", "--port", "0"],
        cwd=clone,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        for line in server.stdout:
            if found := re.match(r"Play at (\S+)", line):
                _open(found[1]).read()
                page = time.monotonic() - began
            elif "rules and search are compiled" in line:
                compiled = time.monotonic() - began
            if (page and compiled) or "failed" in line:
                break
        server.terminate()
    if not (page and compiled):
        sys.exit(f"{clone.name} did not come to serve compiled: {line}")
    return page, compiled


def after_an_edit(clone: Path, name: str) -> float:
    with (clone / name).open("a") as source:
        source.write("EDITED = True\n")
    began = time.monotonic()
    subprocess.run(["./drey", "--version"], cwd=clone, capture_output=True, check=True)
    return time.monotonic() - began


def search_seconds(clone: Path) -> float:
    command = [clone / ".venv/bin/python", "-I", "-c", SEARCH, ROOT / "tests/audit/frozen/bots"]
    return float(subprocess.check_output(command))


def main(commit: str = FIRST_RELEASE) -> None:
    with tempfile.TemporaryDirectory() as folder:
        now, then = cloned("HEAD", Path(folder, "now")), cloned(commit, Path(folder, "then"))
        (page, compiled), (baseline, _) = first_serve(now), first_serve(then)
        print(f"{commit} serves its page after {baseline:.0f} s. As a share of that:")
        for what, seconds in {
            "The page is served": page,
            "The bots are compiled": compiled,
            "An edit to api/ is built": after_an_edit(now, "api/app.py"),
            "An edit to domain/table/ is built": after_an_edit(now, "domain/table/views.py"),
        }.items():
            print(f"{what:35} {seconds:6.1f} s {seconds / baseline:6.2f}")
        rounds = [(search_seconds(now), search_seconds(then)) for _ in range(ROUNDS)]
        ours, theirs = zip(*rounds, strict=True)
        print(f"The same searches take {min(ours) / min(theirs):.2f} of {commit}'s CPU time.")


if __name__ == "__main__":
    main(*sys.argv[1:])
