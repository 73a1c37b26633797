"""Gets what the tests need beside Python packages: Redis, Node, the page's tools and a browser."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from drey.cli.local_redis.download import FetchFailed, fetched
from drey.cli.local_redis.server import NoLocalRedis, find_redis_server

ROOT = Path(__file__).resolve().parent.parent
OLDEST_NODE = 20
FETCHED_NODE = "22"
# The first needs a third less CPU time than a whole browser.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def get_node() -> None:
    if shutil.which("node") and shutil.which("npm"):
        version = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout
        if int(version.lstrip("v").split(".")[0]) >= OLDEST_NODE:
            return
    programs = fetched("nodejs", FETCHED_NODE, print)
    for name in ("node", "npm", "npx"):
        link = Path(sys.executable).with_name(name)
        link.unlink(missing_ok=True)
        link.symlink_to(programs / name)


def get_node_packages() -> None:
    installed = ROOT / "node_modules" / ".package-lock.json"
    locked = ROOT / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < locked.stat().st_mtime:
        subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=ROOT, check=True)


def get_browser() -> None:
    if os.environ.get("DREY_TEST_BROWSER") or any(map(shutil.which, BROWSERS)):
        return
    if os.geteuid() == 0 and "ID=debian" in Path("/etc/os-release").read_text():
        # Root in a bare container: the system's package also brings the browser's libraries.
        install = ["install", "--yes", "--no-install-recommends", BROWSERS[0]]
        for arguments in (["update"], install):
            subprocess.run(["apt-get", "-qq", *arguments], check=True, stdout=subprocess.DEVNULL)
    else:
        subprocess.run(
            [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"], check=True
        )


if __name__ == "__main__":
    try:
        find_redis_server()
        get_node()
        get_node_packages()
        get_browser()
    except (FetchFailed, NoLocalRedis, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not get a tool that the tests need: {error}")
