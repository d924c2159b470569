"""Remakes the picture on each lab's page, and the README's animation, from the real app.

    python -m docs.pictures.make [ADDRESS]

It needs Chromium. With no address of a running app, it starts one.
"""

import io
import sys
from contextlib import nullcontext
from pathlib import Path

from PIL import Image, ImageOps

from pltool._experiment import load
from pltool._experiment.links import link_to
from tests.browser.driver import Visitor, chromium, serving

FOLDER = Path(__file__).parent
ANIMATION = FOLDER.parents[1] / "assets" / "game.gif"
# For each lab, a preset and how much of it has been played. None leaves it as it opens.
STILLS = {
    "descent": ("four-way-race", 0.4),
    "landscape": ("nonconvex-yet-pl", 0.5),
    "sgd": ("noise-floor", 0.6),
    "projection": ("obtuse-angle", 0.3),
    "duality": ("two-prices", None),
    "game": ("lens", 0.25),
    "race": ("orbits", 0.6),
    "regret": ("hedge-is-not-enough", 0.8),
    "tracking": ("orbit", 0.4),
    "fairness": ("hiring", 1),
}
FRAMES = 30


def play_to(visitor, share):
    visitor.seek(round(share * (int(visitor.state("frames")) - 1)))
    visitor.player.get_by_role("slider", name="Timeline").blur()


def screenshot(visitor, clip=None):
    visitor.page.wait_for_timeout(300)  # for the canvases to be painted
    return Image.open(io.BytesIO(visitor.page.screenshot(clip=clip))).convert("RGB")


def still(visitor, preset, share):
    """The player, as far down as its timeline."""
    visitor.open(link_to(load(preset))).settle()
    if share is not None:
        play_to(visitor, share)
    box = visitor.player.bounding_box()
    timeline = visitor.player.get_by_role("slider", name="Timeline").bounding_box()
    box["height"] = timeline["y"] + timeline["height"] - box["y"] + 4
    return ImageOps.expand(screenshot(visitor, box), 12, "white")


def animation(visitor):
    """The whole page: the game plays, and then β is raised."""
    visitor.open("/game").settle()
    frames = []
    for index in range(FRAMES):
        play_to(
            visitor, (index / (FRAMES - 1)) ** 2.5
        )  # Most of the motion is in the first rounds.
        frames.append(screenshot(visitor))
    for _ in range(4):
        with visitor.new_run():
            visitor.nudge("Smoothness", "PageUp")
        frames.append(screenshot(visitor))
    # With one palette for all frames, only what moves is stored again.
    palette = frames[FRAMES // 2].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def main(address=None):
    with nullcontext(address) if address else serving() as address, chromium() as browser:
        visitor = Visitor(browser, address)
        for lab, choice in STILLS.items():
            still(visitor, *choice).save(FOLDER / f"{lab}.webp", quality=88, method=6)
        first, *rest = animation(visitor)
    durations = [150] * (FRAMES - 1) + [800] * (len(rest) + 2 - FRAMES)
    first.save(ANIMATION, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main(*sys.argv[1:])
