"""The next piece of work for one idle worker. Each function returns a step, or None if it has nothing to offer."""


def _step(title: str, note: dict, *calls: dict) -> dict:
    uses = [note["at"]] if note["job"] in ("craft", "build", "plant", "clear") else []
    return {"title": title, "note": note, "uses": uses, "candidates": list(calls)}


def _skill(name: str, **arguments: Any) -> dict:
    return {"skill": name, "arguments": arguments}


def _build_job(town: _Town, bill: _Bill, me: dict) -> dict | None:
    """Finish a site whose materials are all there, or take it what is in hand."""
    for site in sorted(town.free(bill.sites), key=lambda site: (site["kind"] != "container", -len(site["goods"]))):
        needs = town.rules["buildings"][site["kind"]]["needs"]
        lacking = _lacking(needs, site["goods"])
        if me["item"] and me["item"] not in lacking and lacking:
            continue
        short = _lacking(_lacking(lacking, _load(me)), town.stored)
        surplus = me["count"] > lacking.get(me["item"], 0) and len(lacking) > 1
        name = f"{site['only']} mine" if site["only"] else site["kind"]
        if not short and not surplus:
            call = _skill("construct", kind=site["kind"], site=site["id"])
            return _step(f"Build a {name}", {"job": "build", "at": site["id"], "brings": needs}, call)
        if me["item"]:
            item, count = me["item"], min(me["count"], lacking[me["item"]])
            note = {"job": "build", "at": site["id"], "brings": {item: site["goods"].get(item, 0) + count}}
            call = _skill("haul", item=item, count=count, target=site["id"])
            return _step(f"Bring {count} {item} for a {name}", note, call)
    return None


def _store_job(town: _Town, me: dict) -> dict | None:
    under_way = sum([town.actors[name]["count"] for name, note in town.notes.items() if note["job"] == "carry"])
    if town.room(me["item"]) - under_way < me["count"]:
        return None
    return _step(f"Store {me['count']} {me['item']}", {"job": "carry"}, _skill("store"))


def _plant_job(town: _Town, bill: _Bill, order: _Order, me: dict) -> dict | None:
    seed = town.rules["seed"]
    trees = town.rules["stack"] if order.farming else bill.trees_short()
    if not trees or me["item"] not in (None, seed):
        return None
    gardens = [garden for garden in town.free(_built(town.state, "garden")) if _free_fields(town.state, garden)]
    source, seeds = (
        ("pick_up", town.piled[seed]) if town.piled.get(seed, 0) > 0 else ("fetch", town.stored.get(seed, 0))
    )
    if not gardens or (seeds <= 0 and not me["item"]):
        return None
    garden = max(gardens, key=lambda garden: _free_fields(town.state, garden))
    count = me["count"] or min(trees, seeds, _free_fields(town.state, garden), town.rules["stack"])
    note = {"job": "plant", "at": garden["id"], "count": count}
    calls = [] if me["item"] else [_skill(source, item=seed, count=count)]
    return _step(f"Plant {count} {seed}", note, *calls, _skill("plant_seeds", garden=garden["id"]))


def _craft_job(town: _Town, bill: _Bill, me: dict) -> dict | None:
    """The first craft whose materials are in store. Sites have first call on them."""
    spare = _lacking(town.stored, bill.for_sites)
    for item in bill.crafts:
        recipe = town.rules["recipes"][item]
        stations = [station for station in town.stations() if station["kind"] == recipe["station"]]
        fit = [station for station in stations if not _lacking(station["goods"], recipe["needs"])]
        ready = [station for station in fit if not _lacking(_lacking(recipe["needs"], station["goods"]), spare)]
        if ready:
            station = _nearest(me, [each for each in ready if each["goods"]] or ready)["id"]
            note = {"job": "craft", "item": item, "count": 1, "at": station}
            return _step(f"Craft a {item}", note, _skill("craft_item", item=item, station=station))
        if stations and not fit:
            leftover = list(_lacking(stations[0]["goods"], recipe["needs"]))[0]
            return _clear_job(town, stations[0], leftover, stations[0]["goods"][leftover])
    return None


def _clear_job(town: _Town, station: dict, item: str, count: int) -> dict:
    count = min(count, station["goods"][item], town.rules["stack"])
    note = {"job": "clear", "item": item, "count": count, "at": station["id"]}
    call = _skill("take_from", source=station["id"], item=item, count=count)
    return _step(f"Take {count} {item} off {station['id']}", note, call)


def _gather_job(town: _Town, bill: _Bill, me: dict) -> dict | None:
    """What a container needs comes first, then what other sites need, then what is scarcest."""
    boxed = town.rules["buildings"]["container"]["needs"] if _of(bill.sites, "container") else {}

    def urgency(item: str) -> tuple:
        have = max(0, town.have(item))
        return have >= boxed.get(item, 0), have >= bill.for_sites.get(item, 0), have / (have + bill.raw[item])

    for item in sorted(bill.raw, key=urgency):
        # Full loads save walking, but near the end small ones keep everybody busy.
        share = bill.seconds() / len(town.workers) / 2 / _seconds_a_piece(town.rules, item)
        lot = town.rules["tree_drops"].get(item, 2)
        load = max(lot, int(min(share, town.rules["stack"])) // lot * lot)
        step = _source_job(town, me, item, min(bill.raw[item], load, town.rules["stack"]))
        if step:
            return step
    return None


def _source_job(town: _Town, me: dict, item: str, count: int) -> dict | None:
    mines = [mine for mine in town.mines(item) if town.left[mine["id"]] >= min(count, 4)]
    piled = town.piled.get(item, 0)
    scattered = mines and piled <= len([pile for pile in town.state["piles"] if item in pile["goods"]])
    if piled > 0 and not scattered:
        count = min(count, piled)
        note = {"job": "pick", "item": item, "count": count}
        return _step(f"Pick up {count} {item}", note, _skill("pick_up", item=item, count=count))
    for station in town.stations():
        if item in station["goods"]:
            return _clear_job(town, station, item, count)
    if mines:
        mine = min(mines, key=lambda mine: (-min(count, town.left[mine["id"]]), _distance(me, mine)))["id"]
        count = min(count, town.left[mine])
        note = {"job": "dig", "item": item, "count": count, "at": mine}
        return _step(f"Mine {count} {item}", note, _skill("dig", ore=item, count=count, mine=mine))
    if item in town.rules["tree_drops"] and town.ripe > 0:
        count = min(count, town.ripe * town.rules["tree_drops"][item])
        note = {"job": "fell", "item": item, "count": count}
        return _step(f"Fell trees for {count} {item}", note, _skill("fell_trees", item=item, count=count))
    return None
