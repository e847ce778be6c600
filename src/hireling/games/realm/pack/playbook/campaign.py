# Goals must hold together at the end, so those that other work would undo come last.
_TURNS = [
    "withdraw", "equip", "train", "train_by", "hunt",
    "buy", "buy_up_to", "withdraw_up_to", "deposit", "deposit_all", "go",
]  # fmt: skip
_STOCK = 10


def campaign(goals: list[dict[str, Any]], state: dict[str, Any], crew: dict[str, Any]) -> dict[str, Any] | None:
    """Stages from the present state to the next goal, with the gold, goods and recovery that it needs first."""
    if not _readable(state):
        return {"reason": "a reading is missing", "keep": True, "wait": 1}
    waiting = [goal for goal in goals if not goal["done"]]
    if not waiting:
        return None
    goal = min(waiting, key=lambda goal: _TURNS.index(goal["name"]))
    try:
        plan = _recover(state) or _pursue(goal, state, crew)
    except ValueError as obstacle:
        return {"failure": str(obstacle)}
    stages = plan["steps"]
    for index in range(1, len(stages)):
        stages[index]["after"] = stages[index - 1]["id"]
    return {"reason": goal["title"], "replace": True, **plan}


def _recover(state: dict[str, Any]) -> dict[str, Any] | None:
    if not state["alive"]:
        accept = {"tool": "answer_dialog", "arguments": {"accept": True}}
        stages = [_travel("healer"), _stage("resurrect", "Be resurrected", "alive", [accept])]
        return {"reason": "the character is dead", "steps": [{**stage, "escalate": None} for stage in stages]}
    if state["corpses"]:
        corpse, count = state["corpses"][0], len(state["corpses"])
        there = f"position == { ({key: corpse[key] for key in ('facet', 'x', 'y')}) }"
        candidates = [{"tool": "loot", "when": there}, _leg("corpse", f"not {there}")]
        stage = _stage("loot", "Recover the corpse", f"len(corpses) < {count}", candidates)
        return {"reason": "the corpse holds the character's belongings", "steps": [stage]}
    return None


def _pursue(goal: dict[str, Any], state: dict[str, Any], crew: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError if the goal cannot be reached."""
    name, given, backpack = goal["name"], goal["arguments"], state["backpack"]
    if name == "go":
        return {"steps": [_travel(given["place"])]}
    if name == "equip":
        return {"steps": _supply(state, 0, True)}
    if name == "deposit_all":
        if not backpack["gold"]:
            raise ValueError("the gold that was to be deposited has been lost")
        return {"steps": _bank(state, -backpack["gold"])}
    left = goal["target"] - goal["progress"]
    if name in ("train", "train_by"):
        return _train(state, given["skill"], round(state["skills"][given["skill"]] + left, 1), crew)
    if name == "hunt":
        return {"steps": _hunt(state, state["kills"] + left)}
    if name in ("buy", "buy_up_to"):
        wielded = 1 if name == "buy_up_to" and state["weapon"] == given["item"] else 0
        return {"steps": _shop(state, {given["item"]: left - wielded})}
    return {"steps": _bank(state, -left if name == "deposit" else left)}


def _train(state: dict[str, Any], skill: str, level: float, crew: dict[str, Any]) -> dict[str, Any]:
    top = max(spell["top"] for spell in _SPELLS.values()) if skill == "ninjitsu" else 100
    if level > top:
        raise ValueError(f"nothing in the realm teaches {skill} beyond {top}")
    note = _choose_spell(state["skills"][skill], crew) if skill == "ninjitsu" else None
    way = note["spell"] if note else skill
    title = f"Train {skill} to {level:g}" + (f" with {way}" if note else "")
    stage = _stage("train", title, f"skills.{skill} >= {level}", _exercises(way))
    if skill == "healing" and not state["backpack"]["bandage"] and _wealth(state) < state["prices"]["bandage"]:
        raise ValueError("there is no gold left for the bandages that train healing")
    stages = _stay(state, "dojo", stage, 3 * _STOCK if skill == "healing" else 0, skill == "swords")
    return {"steps": stages, "note": note}


def _hunt(state: dict[str, Any], kills: int) -> list[dict[str, Any]]:
    if not state["places"]["wilds"]["dangerous"]:
        raise ValueError("there are no monsters in this scenario. Try --scenario campaign")
    fighting = {"skill": "fight", "when": "monsters and place == 'wilds'", "repeat": True}
    return _stay(state, "wilds", _stage("hunt", "Hunt in the wilds", f"kills >= {kills}", [fighting]), 0, True)


def _stay(state: dict[str, Any], place: str, work: dict[str, Any], bandages: int, armed: bool) -> list[dict[str, Any]]:
    """Stock up, travel and work. The work goes back to the planner when the bandages run out."""
    if state["places"][place]["dangerous"]:
        bandages, armed = max(bandages, _STOCK), True
    stages = _supply(state, bandages, armed)
    if bandages and (state["backpack"]["bandage"] or any(stage["id"] == "buy bandage" for stage in stages)):
        work["escalate"] += " or backpack.bandage == 0 and not bandaging"
    work["candidates"].append(_leg(place, f"place != '{place}' and hits >= 50"))  # the way back, after fleeing
    work["patience"] = 180  # long enough to regain those hit points by rest
    return stages + ([_travel(place)] if stages or state["place"] != place else []) + [work]


def _supply(state: dict[str, Any], bandages: int, armed: bool) -> list[dict[str, Any]]:
    """Get a sword if one is wanted, and as many of the bandages as the gold allows."""
    backpack, prices = state["backpack"], state["prices"]
    unarmed = armed and state["weapon"] == "fists"
    wants = {"sword": 1} if unarmed and not backpack["sword"] else {}
    spare = (_wealth(state) - (prices["sword"] if wants else 0)) // prices["bandage"]
    short = min(bandages - backpack["bandage"], spare)
    if short > 0 and (wants or not backpack["bandage"] or state["place"] in ("bank", "shop")):
        wants["bandage"] = short
    wield = _stage("equip", "Equip the sword", "weapon == 'sword'", [{"tool": "equip", "arguments": {"item": "sword"}}])
    return (_shop(state, wants) if wants else []) + ([wield] if unarmed else [])


def _shop(state: dict[str, Any], wants: dict[str, int]) -> list[dict[str, Any]]:
    cost = sum(state["prices"][item] * count for item, count in wants.items())
    if cost > _wealth(state):
        goods = " and ".join(f"{count} {item}" for item, count in wants.items())
        raise ValueError(f"{goods} would cost {cost} gold, and there is only {_wealth(state)}, with the bank's")
    stages = _bank(state, cost - state["backpack"]["gold"]) if cost > state["backpack"]["gold"] else []
    stages.append(_travel("shop"))
    for item, count in wants.items():
        total = state["backpack"][item] + count
        buying = {"skill": "shop_for", "arguments": {"item": item, "total": total}}
        stages.append(_stage(f"buy {item}", f"Buy {count} {item}", f"backpack.{item} >= {total}", [buying]))
    return stages


def _bank(state: dict[str, Any], amount: int) -> list[dict[str, Any]]:
    """Withdraw an amount, or deposit one that is below zero."""
    tool, source = ("withdraw", "bank") if amount > 0 else ("deposit", "backpack")
    held = state["bank_gold"] if amount > 0 else state["backpack"]["gold"]
    if abs(amount) > held:
        raise ValueError(f"the {source} holds only {held} gold, and {abs(amount)} are needed")
    done = f"bank_gold {'<=' if amount > 0 else '>='} {state['bank_gold'] - amount}"
    call = {"tool": tool, "arguments": {"count": abs(amount)}}
    return [_travel("bank"), _stage(tool, f"{tool.capitalize()} {abs(amount)} gold", done, [call])]


def _wealth(state: dict[str, Any]) -> int:
    return state["bank_gold"] + state["backpack"]["gold"]


def _travel(place: str) -> dict[str, Any]:
    return _stage(f"go {place}", f"Walk to the {place}", f"place == '{place}'", [_leg(place, None)])


def _leg(place: str, when: str | None) -> dict[str, Any]:
    about = f"Walk on towards the {place}"
    return {"skill": "walk_leg", "arguments": {"place": place}, "when": when, "repeat": True, "about": about}


def _stage(name: str, title: str, done: str, candidates: list[dict[str, Any]]) -> dict[str, Any]:
    return {"id": name, "title": title, "done": done, "escalate": "not alive", "candidates": candidates}
