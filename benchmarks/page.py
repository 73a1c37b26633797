"""What the cut adds to Play, and whether checking a ten-seat game freezes the page.

python -m benchmarks.page [ROUNDS]
"""

import statistics
import sys
import tempfile

from tests.server import Server
from tests.web.visitor import Visitor, chromium

_TIME_PLAY = """(cuts) => new Promise((resolve) => {
    const real = window.fetch;
    window.fetch = (path, call) =>
        real(path, { ...call, body: call.body?.replace('"cut":true', `"cut":${cuts}`) });
    const began = performance.now();
    new MutationObserver((_, observer) => {
        if (!document.querySelector(".board .player")) return;
        observer.disconnect();
        window.fetch = real;
        resolve(performance.now() - began);
    }).observe(document.body, { childList: true, subtree: true });
    document.querySelector(".play .primary").click();
})"""

_TIME_CHECK = """async (id) => {
    const { audit } = await import("/web/client/audit.js");
    const began = performance.now();
    let [last, longest] = [began, 0];
    const beat = setInterval(() => {
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
    });
    const { verdict } = await audit(id);
    clearInterval(beat);
    return [performance.now() - began, longest, verdict.checked[0]];
}"""


def _play(visitor: Visitor, *, cuts: bool) -> float:
    visitor.visit()
    visitor.button("Play Hide Your Nuts").wait_for()
    millis = float(visitor.page.evaluate(_TIME_PLAY, cuts))
    visitor.resign()
    return millis


def main(rounds: int = 20) -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        visitor = Visitor(browser, server.url)
        pairs = [(_play(visitor, cuts=False), _play(visitor, cuts=True)) for _ in range(rounds)]
        plain, cut = map(statistics.median, zip(*pairs, strict=True))
        print(f"From Play to the board, median of {rounds}: {plain:.0f} ms with no cut,")
        print(f"{cut:.0f} ms with one. The cut adds {cut - plain:.0f} ms (target: under 300).")

        visitor.sit_down("nuts", seats=10, options={"goal": 30})
        visitor.api("/leave", {})
        visitor.verdict.wait_for()
        took, pause, checked = visitor.page.evaluate(_TIME_CHECK, visitor.table_id)
        print(f"Ten seats: {checked}")
        print(f"The check takes {took:.0f} ms, and the page's longest pause is {pause:.0f} ms.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
