import asyncio
import shutil

import pytest

from hireling import UsageError
from hireling.evaluation.cells import labels, prepare
from hireling.evaluation.suite import Suite
from hireling.models import ScriptedModel
from hireling.models.prompts import BUNDLED
from tests.support.orchard.game import PACK
from tests.support.suites import write_script, write_suite

SHIPPED = sorted((PACK.parents[2] / "suites").glob("*.toml"))


def cells_of(path, **changes):
    return asyncio.run(prepare(Suite.load(path, **changes)))


def fingerprints(path, **changes):
    return [cell.fingerprint for cell in cells_of(path, **changes)]


def test_every_combination_is_a_cell_and_each_only_once(tmp_path):
    more = "[options]\nworkers = [1, 2, 2]\nallow = ['pick', 'buy']"
    cells = cells_of(write_suite(tmp_path, more, orders=["pick an apple"], goals=["equip"], agents=["crew", "single"]))
    assert [cell.task for cell in cells] == ["orchard · pick an apple"] * 4 + ["orchard · equip"] * 4
    assert labels(cells)[:4] == ["crew, workers=1", "crew, workers=2", "single, workers=1", "single, workers=2"]
    assert cells[0].options.allow == ["pick", "buy"]


def test_variants_have_names_and_inner_lists_of_goals_hold_together(tmp_path):
    more = "[[options]]\nname = 'alone'\nworkers = 1\n[[options]]\nname = 'talker'\nagent = 'single'"
    cells = cells_of(write_suite(tmp_path, more, goals=[["equip", "gather fruit=apple count=1"]]))
    assert labels(cells) == ["alone", "talker"]
    assert [(cell.options.agent, len(cell.options.goals)) for cell in cells] == [("crew", 2), ("single", 2)]


def test_the_caller_has_the_last_word(tmp_path):
    path = write_suite(tmp_path, "[options]\nworkers = [1, 2]\nagent = 'single'")
    [cell] = cells_of(path, workers="3", agent="crew")
    assert (cell.options.workers, cell.options.agent) == (3, "crew")
    assert Suite.load(path, seeds="1-3, 7").seeds == [1, 2, 3, 7]


def test_files_as_people_save_them_mean_the_same(tmp_path):
    pack = shutil.copytree(PACK, tmp_path / "orchard")
    path = write_suite(tmp_path, game=["orchard"], goals=["equip"], agents=["crew"], models=["none"], seeds=[4])
    expected = fingerprints(path)
    write_suite(tmp_path, game="orchard", goals=None, goal="equip", agent="crew", seeds=None, seed=4)
    for file in (path, pack / "pack.toml", pack / "playbook/picking.py"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert fingerprints(path) == expected
    assert Suite.load(path).seeds == [4]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"agnets": "crew"}, r"suite.toml:5: there is no key 'agnets'. Did you mean 'agents'\?"),
        ({"more": "[options]\nworkres = 2"}, r"suite.toml:6: there is no key 'workres'. Did you mean 'workers'\?"),
        ({"more": "[options]\nseed = 2"}, "Seeds belong at the top"),
        ({"more": "[options]\nworkers = 0"}, "workers: Input should be greater"),
        ({"model": "none"}, "models is given twice"),
        ({"game": None}, "games: this is required"),
        ({"agents": "crwe"}, "Did you mean 'crew'"),
        ({"models": []}, "Name one with --model"),
        ({"orders": [], "goals": []}, "no default order"),
        ({"seeds": []}, "suite.toml:4: seeds"),
        ({"seeds": "9-3"}, "'9-3' is no seed"),
        ({"seeds": [1.5]}, "valid integer"),
        ({"seeds": "1-99999999999"}, "at most 1,000,000"),
        ({"min_success": 90}, "less than or equal to 1"),
        ({"goals": "gahter"}, "gather"),
        ({"max_turns": list(range(900)), "workers": list(range(1, 900))}, "over the limit of 500 cells"),
    ],
)
def test_a_mistake_names_itself(tmp_path, keys, said):
    with pytest.raises(UsageError, match=said):
        cells_of(write_suite(tmp_path, **keys))


def test_a_limit_of_cost_needs_a_price(tmp_path):
    with pytest.raises(UsageError, match="price of scripted is unknown"):
        cells_of(write_suite(tmp_path, max_cost=1), model=ScriptedModel([]))


def test_whatever_changes_results_changes_the_fingerprint(tmp_path):
    pack = shutil.copytree(PACK, tmp_path / "orchard")
    prompt = tmp_path / "prompts/retry.md"
    prompt.parent.mkdir()
    shutil.copy(BUNDLED / "retry.md", prompt)
    path = write_suite(tmp_path, game="orchard", prompts="prompts", models=write_script(tmp_path))
    seen = fingerprints(path) + fingerprints(path, workers=3)
    for file in (prompt, pack / "playbook/picking.py", pack / "game.py", tmp_path / "script.jsonl"):
        file.write_text(file.read_text() + "\n")
        seen += fingerprints(path)
    (pack / "pack.toml").write_text((pack / "pack.toml").read_text().replace("takes = 2", "takes = 3"))
    seen += fingerprints(path)
    assert len(set(seen)) == 7
    assert fingerprints(path, seeds=9, max_rate=5, max_calls=3, title="Other") == seen[-1:]


def test_a_new_version_of_the_game_changes_the_fingerprint(tmp_path, monkeypatch):
    from tests.support.orchard import game

    before, server = fingerprints(write_suite(tmp_path)), game.MCPServer
    monkeypatch.setattr(game, "MCPServer", lambda name, **rest: server(name, **rest | {"version": "2"}))
    assert fingerprints(write_suite(tmp_path)) != before


def test_the_config_file_is_not_read(tmp_path, home):
    home.mkdir()
    (home / "config.toml").write_text("max_turns = 1")
    assert cells_of(write_suite(tmp_path))[0].options.max_turns is None


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_the_shipped_suites_are_sound(path):
    cells = cells_of(path, model="none")
    assert cells
    assert all(cell.world.fresh and cell.world.version for cell in cells)
