"""A real `drey bot`."""

import json
import signal

from tests.launching import DREY, launch
from tests.waiting import PATIENCE, until


class Program:
    """`with Program(folder, player, "easy") as program:` has begun to follow its feed."""

    def __init__(self, folder, player, *arguments, url=None):
        self._log = folder / f"{player.handle}.log"
        self._folder = folder
        self._command = [
            *DREY,
            "bot",
            *map(str, arguments),
            "--url",
            url or str(player.api.base_url),
        ]
        self._variables = {"DREY_TOKEN": player.token, "XDG_CONFIG_HOME": str(folder)}

    def __enter__(self):
        return self.launch().awaited("Playing as")

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)

    @property
    def output(self):
        return self._log.read_text()

    def launch(self):
        self.process = launch(self._command, self._variables, self._folder, self._log)
        return self

    def awaited(self, text):
        until(lambda: self.process.poll() is not None or text in self.output, repr(text))
        assert text in self.output, self.output
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)


def recorded(caller, kind):
    """The data of a finished table's events of one type, secrets and all."""
    events = map(json.loads, caller.get("history").text.splitlines())
    return [event["data"] for event in events if event["type"] == kind]
