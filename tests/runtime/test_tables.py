"""Faults in a TOML file's tables, as their author is told of them."""

import pytest

from hireling import UsageError
from hireling.runtime.packs import find_pack


@pytest.mark.parametrize(
    ("table", "meant"),
    [
        ("[vocabulary.fruit.apple]\nalaises = ['pippin']", "aliases"),
        ("[goals.pick.parameters.count]\ndefualt = 1", "default"),
    ],
)
def test_a_mistyped_key_deep_in_a_pack_gets_a_suggestion(tmp_path, table, meant):
    (tmp_path / "pack.toml").write_text(f"name = 'orchard'\n{table}", encoding="utf-8")
    with pytest.raises(UsageError, match=f"Did you mean '{meant}'"):
        find_pack(str(tmp_path))
