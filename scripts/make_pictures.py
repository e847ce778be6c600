"""Makes the README's animation and the games' covers from real runs: python -m scripts.make_pictures [crew] [covers]

The animation is the console's own replay of a run with the default options. What that run's model and playbook did is
printed, for the caption.
"""

import io
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

import hireling
from hireling.runtime.journal import Journal
from tests.support.browser import chromium, console

ROOT = Path(__file__).parent.parent
ORDER = "Craft 3 stone axes"
SEED = 2
SPEED = 4
FRAME_MS = 90
COLOURS = 255  # which leaves one to mean "as in the frame before"
COVERS = {
    # The run, how far into it to look, and the part of the stage to keep: left, top and width, in pixels.
    "workshop": ({"order": "Craft 10 stone axes", "workers": 6, "max_game_time": 40}, 0.3, (290, 0, 440)),
    "realm": ({"max_game_time": 150}, 1, (330, 90, 620)),
    "crafter": ({"seed": 1, "max_game_time": 60}, 1, (30, 150, 610)),
    "gengo": ({"agent": "person", "max_time": 1}, 1, (50, 64, 400)),
}
# The page's frames are made one at a time, so that the film is smooth however slow the machine is.
BY_HAND = """
let [now, waiting] = [0, []];
performance.now = () => now;
window.requestAnimationFrame = (draw) => waiting.push(draw);
window.advance = (milliseconds) => {
  now += milliseconds;
  waiting.splice(0).forEach((draw) => draw(now));
};
"""


def crew():
    result = hireling.play("workshop", ORDER, seed=SEED)
    if result.status != "done":
        sys.exit(f"The run ended as {result.status}: {result.reason}")
    with Journal.open() as journal:
        for call in journal.events(result.run_id, ["model"]):
            print(f"The model was asked {call.data['messages'][-1]['text']!r}, and said {call.data['reply']}")
    print(f"Model calls: {result.model_calls}")
    print(f"Read by: {result.read_by}; planned by: {result.planned_by}; actions decided by: {result.decided_by}")
    print(f"{result.game_seconds:.0f} game seconds, shown at {SPEED} times real time")
    film(result.run_id, result.game_seconds)


def film(run_id, game_seconds):
    with console() as link, chromium() as browser:
        page = browser.new_page(viewport={"width": 1180, "height": 740}, color_scheme="dark")
        page.add_init_script(BY_HAND)
        page.goto(f"{link}#/runs/{run_id}")
        page.wait_for_function("() => document.querySelector('.stage canvas')", polling=100)
        page.add_style_tag(
            content="* { transition: none !important; animation: none !important; outline: 0 !important }"
        )
        page.get_by_label("Replay speed").select_option(str(SPEED), force=True)
        page.get_by_role("button", name="Close up").dispatch_event("click")
        page.keyboard.press("k")
        frames = []
        for _ in range(round(game_seconds / SPEED * 1000 / FRAME_MS) + 2):
            page.evaluate(f"advance({FRAME_MS})")
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    save_film(frames[1:], ROOT / "docs" / "images" / "crew.gif")


def save_film(frames, path):
    width, height = frames[0].size
    sample = Image.new("RGB", (width, 3 * height))
    for row, frame in enumerate((frames[2], frames[len(frames) // 2], frames[-1])):
        sample.paste(frame, (0, row * height))
    palette = sample.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    reduced = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    path.parent.mkdir(exist_ok=True)
    reduced[0].save(
        path, save_all=True, append_images=reduced[1:], duration=[FRAME_MS] * (len(frames) - 1) + [2000], loop=0
    )
    print(f"{path.name}: {len(frames)} frames, {path.stat().st_size / 1e6:.2f} MB")


def covers():
    runs = {game: hireling.play(game, model="none", **options).run_id for game, (options, *_) in COVERS.items()}
    with console() as link, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        for game, (_, share, (left, top, width)) in COVERS.items():
            page.goto(f"{link}#/runs/{runs[game]}")
            stage = page.wait_for_selector(f".stage .{game}").bounding_box()
            timeline = page.get_by_label("Timeline")
            timeline.fill(str(int(share * int(timeline.get_attribute("max")))))
            page.wait_for_timeout(2000)
            clip = {"x": stage["x"] + left, "y": stage["y"] + top, "width": width, "height": width * 10 // 16}
            cover = Image.open(io.BytesIO(page.screenshot(clip=clip)))
            cover.save(ROOT / "src" / "hireling" / "games" / game / "pack" / "view" / "cover.webp", quality=85)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HIRELING_HOME"] = home
        for name in sys.argv[1:] or ["covers", "crew"]:
            {"crew": crew, "covers": covers}[name]()
