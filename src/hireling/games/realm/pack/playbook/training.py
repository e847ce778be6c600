# A spell teaches up to `top`. It is given up after `trial` stalls in a row; the slower one is given longer.
_SPELLS: dict[str, dict[str, float]] = {
    "mirror_image": {"top": 77.5, "trial": 1},
    "shadowjump": {"top": 87.5, "trial": 3},
}
_STALL_SECONDS = 120


def _choose_spell(level: float, crew: dict[str, Any]) -> dict[str, Any]:
    """The spell to train with, and since when. Nothing says that one has stopped teaching, so a stall changes it."""
    spells = [name for name in _SPELLS if level < _SPELLS[name]["top"]]
    note = crew["note"]
    if not note or note["spell"] not in spells:
        return {"spell": spells[0], "since": crew["time"]}
    if not any(stage["id"] == "train" for stage in crew["running"]):  # time on the road says nothing about a spell
        return {"spell": note["spell"], "since": crew["time"]}
    trial = _SPELLS[note["spell"]]["trial"]
    if crew["stalls"] >= trial and crew["time"] - note["since"] >= trial * _STALL_SECONDS:
        return {"spell": spells[(spells.index(note["spell"]) + 1) % len(spells)], "since": crew["time"]}
    return note


def _exercises(way: str) -> list[dict[str, Any]]:
    """The candidates that train by a spell, or train a skill that needs none, best first."""
    if way == "mirror_image":
        return [
            _cast(way, "activity == 'idle' and mana >= 10 and followers < max_followers"),
            _use("meditation", "activity == 'idle' and (mana < 10 or followers == max_followers and mana < 40)"),
        ]
    if way == "shadowjump":
        return [
            _cast(way, "activity == 'idle' and mana >= 15 and hidden"),
            _use("hiding", "activity == 'idle' and not hidden"),
            _use("meditation", "activity == 'idle' and mana < 15"),
        ]
    if way == "healing":
        return [{"tool": "bandage", "repeat": True, "about": "Apply a bandage, which trains healing"}]
    if way == "swords":
        about = "Strike the dummy, which trains swords"
        return [{"tool": "attack", "when": "place == 'dojo'", "repeat": True, "interval": 10, "about": about}]
    return [_use(way, "place == 'dojo'")]


def _cast(spell: str, when: str) -> dict[str, Any]:
    about = f"Cast {spell}, which trains ninjitsu"
    return {"id": spell, "tool": "cast", "arguments": {"spell": spell}, "when": when, "repeat": True, "about": about}


def _use(skill: str, when: str) -> dict[str, Any]:
    about = "Meditate, which restores mana" if skill == "meditation" else "Try to hide"
    call = {"tool": "use_skill", "arguments": {"skill": skill}}
    return {"id": skill, **call, "when": when, "repeat": True, "about": about}
