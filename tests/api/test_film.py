import io
import random
import sys
from types import SimpleNamespace

import pytest
from mcp.server.mcpserver import Image as Picture
from mcp.server.mcpserver import MCPServer
from PIL import Image, ImageSequence

import hireling
from hireling.api import film
from hireling.errors import UsageError
from hireling.runtime.journal import Journal
from tests.support.runs import gather, journalled, play

PACK = """
connection = { server = "drawn_game:create" }
time = { turn = 1 }
host = { frame = "frame" }
observations = { look = { tool = "look" } }
actions = [{ tool = "step" }]
goals = { walk = { done = "steps == 40", actions = [{ tool = "step", repeat = true }] } }
"""


def create_server(draw):
    server, state = MCPServer("walk", log_level="CRITICAL"), {"steps": 0}
    server.add_tool(lambda: state, "look")
    server.add_tool(lambda: state.update(steps=state["steps"] + 1), "step")
    server.add_tool(lambda: draw(state["steps"]), "frame")
    return server


def picture(step, size=(32, 32)):
    """Noise, with the step's number as the red of its top left quarter."""
    image = Image.frombytes("L", size, random.Random(step).randbytes(size[0] * size[1])).convert("RGB")
    image.paste((step * 6, 0, 255), (0, 0, size[0] // 2, size[1] // 2))
    image.save(png := io.BytesIO(), "PNG")
    return Picture(data=png.getvalue(), format="png")


@pytest.fixture
def walk(tmp_path, monkeypatch):
    def walk(draw, gif=tmp_path / "walk.gif", **options):
        monkeypatch.setitem(sys.modules, "drawn_game", SimpleNamespace(create=lambda: create_server(draw)))
        (tmp_path / "pack.toml").write_text(PACK)
        return hireling.play(tmp_path, goals="walk", model="none", gif=gif, **options)

    return walk


def steps_shown(path):
    with Image.open(path) as gif:
        return [round(frame.convert("RGB").getpixel((1, 1))[0] / 6) for frame in ImageSequence.Iterator(gif)]


def test_every_step_is_shown_from_the_first_to_the_last(walk, tmp_path):
    assert walk(picture).status == "done"
    assert steps_shown(tmp_path / "walk.gif") == list(range(41))


def test_a_long_film_speeds_up_to_stay_within_its_limit(walk, tmp_path, monkeypatch):
    monkeypatch.setattr(film, "LARGEST_FILM", 8000)
    monkeypatch.setattr(film, "FRAME_SECONDS", 1)
    walk(picture)
    shown = steps_shown(tmp_path / "walk.gif")
    assert (shown[0], shown[-1]) == (0, 40)
    assert shown == sorted(shown) and 3 < len(shown) < 15
    assert (tmp_path / "walk.gif").stat().st_size < 12_000


def test_large_pictures_shrink_and_later_ones_take_the_size_of_the_first(walk, tmp_path):
    assert walk(lambda step: picture(step, (20, 20) if step else (1280, 64)), max_turns=2).status == "limit"
    assert steps_shown(tmp_path / "walk.gif") == [0, 1, 2]
    with Image.open(tmp_path / "walk.gif") as gif:
        assert gif.size == (640, 32)


@pytest.mark.parametrize("broken", [lambda: "no picture", lambda: 1 / 0, lambda: Picture(data=b"junk", format="png")])
def test_a_broken_picture_ends_the_film_and_not_the_run(walk, tmp_path, broken):
    result = walk(lambda step: picture(step) if step < 3 else broken())
    assert (result.status, result.actions) == ("done", 40)
    assert steps_shown(tmp_path / "walk.gif") == [0, 1, 2]
    assert sum("The film ends here" in event.data["text"] for event in journalled("last", "note")) == 1


def test_a_film_that_cannot_be_made_is_refused_before_the_run(walk, tmp_path):
    with pytest.raises(UsageError, match="host tool frame"):
        play(goals=gather(1), gif=tmp_path / "orchard.gif")
    for path in (tmp_path, tmp_path / "missing" / "walk.gif"):
        with pytest.raises(UsageError, match="cannot write"):
            walk(picture, gif=path)
    with Journal.open() as journal:
        assert not journal.runs()
    assert not (tmp_path / "orchard.gif").exists()
