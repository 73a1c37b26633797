"""Starting `drey` commands that run for long.

Most of a start goes on imports. So a test's command is forked from a process that has done them,
unless the test has set a variable that Python itself, or an import, might read.
"""

import multiprocessing
import os
import signal
import subprocess
import sys

DREY = [sys.executable, "-m", "drey"]

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.preloading"])
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "LD_", "LITESTAR", "PROMETHEUS")


def _read_at_start(variables):
    return {name: value for name, value in variables.items() if name.startswith(_READ_AT_START)}


_AS_FORKED = _read_at_start(os.environ)


def launch(command, variables, folder, log):
    """A process with Popen's `pid`, `poll`, `wait`, `send_signal` and `kill`."""
    command, variables = [*map(str, command)], os.environ | variables
    log.write_text("")
    is_plain = command[: len(DREY)] == DREY and _read_at_start(variables) == _AS_FORKED
    if is_plain and "PYTEST_CURRENT_TEST" in variables:
        return _Forked(command[len(DREY) :], variables, folder, log)
    with log.open("a") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        return subprocess.Popen(command, env=variables, cwd=folder, **streams)


class _Forked:
    def __init__(self, *how):
        self._process = _FORKS.Process(target=_run, args=how, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("drey", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, variables, folder, log):
    from drey.cli.main import main

    multiprocessing.current_process().daemon = False  # Or it could start no processes of its own.
    os.environ.clear()
    os.environ.update(variables)
    with log.open("a") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    os.chdir(folder)
    main(arguments, prog_name="drey")
