"""Retakes the pictures in docs/images: `python -m tests.web.screenshots [NAME...]`."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests.server import Server
from tests.web.visitor import Visitor, chromium

IMAGES = Path(__file__).parents[2] / "docs/images"

# For each game: its seats, and the moment worth a picture.
MOMENTS = {
    "nuts": (3, lambda state: state["turn"] >= 7 and state["phase"] == "play"),
    "squirrels": (3, lambda state: state["round"] == 2),
    "truffles": (4, lambda state: state["turn"] >= 21 and state["phase"] == "lift"),
}


def show_game(visitor, game):
    seats, has_come = MOMENTS[game]
    visitor.sit_down(game, seats, seed=None)
    visitor.play_through_api(visitor.keen_move, lambda view: has_come(view["state"]))


def show_review(visitor):
    visitor.sit_down("truffles", 3, seed=None)
    visitor.play_through_api(visitor.keen_move)
    visitor.link("Review").click()
    visitor.page.locator(".mistake", has_text="Lift").last.click()
    visitor.page.locator('.piece[data-mark="Better"]').wait_for()


def retake(visitor, name):
    show_review(visitor) if name == "review" else show_game(visitor, name)
    picture = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
    palette = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
    palette.save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        for name in sys.argv[1:] or [*MOMENTS, "review"]:
            retake(Visitor(browser, server.url), name)
