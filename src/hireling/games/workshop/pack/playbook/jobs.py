"""The next piece of work for one idle worker. Each `_..._job` returns a step, or None if it has nothing to offer."""

_WORTH_A_TRIP = 4  # pieces that a mine must have before anybody goes there for more


def _next_job(town: _Town, bill: _Bill, order: _Order, me: dict) -> dict | None:
    step = _build_job(town, bill, me) or _plant_job(town, bill, order, me)
    if me["item"]:
        return step or _store_job(town, me)
    return step or _craft_job(town, bill, me) or _gather_job(town, bill, me)


def _step(title: str, note: dict, *calls: dict) -> dict:
    uses = [note["at"]] if note["job"] in ("craft", "build", "plant", "clear") else []
    return {"title": title.replace("_", " "), "note": note, "uses": uses, "candidates": list(calls)}


def _skill(name: str, **arguments: Any) -> dict:
    return {"skill": name, "arguments": arguments}


def _lay_out_job(town: _Town, unplaced: dict) -> dict | None:
    """New buildings go near the containers, where every trip begins or ends."""
    if not unplaced or town.doing("lay out"):
        return None
    centre = [*_built(town.state, "container"), town.state["avatar"]][0]
    calls, names = [], {}
    for name, count in unplaced.items():
        kind = _kind(town, name)
        ore = {} if name == kind else {"ore": name}
        calls += [{"tool": "lay_out", "arguments": {"kind": kind, "x": centre["x"], "y": centre["y"]} | ore}] * count
        names[f"{name} {kind}" if ore else kind] = count
    return _step(f"Lay out {_listed(names)}", {"job": "lay out"}, *calls)


def _build_job(town: _Town, bill: _Bill, me: dict) -> dict | None:
    """Finish a site whose materials are all at hand, or bring it what is carried. Containers come first."""
    for site in sorted(town.free(bill.sites), key=lambda site: (site["kind"] != "container", not site["goods"])):
        needs, item = town.rules["buildings"][site["kind"]]["needs"], me["item"]
        lacking = _lacking(needs, site["goods"])
        if item and lacking and item not in lacking:
            continue
        to_fetch = _lacking(lacking, _load(me))
        hands_stay_full = me["count"] > lacking.get(item, 0)
        if not to_fetch or not (hands_stay_full or _lacking(to_fetch, town.stored)):
            call = _skill("construct", kind=site["kind"], site=site["id"])
            return _step(f"Build {site['id']}", {"job": "build", "at": site["id"], "brings": needs}, call)
        if item:
            count = min(me["count"], lacking[item])
            call = _skill("haul", item=item, count=count, target=site["id"])
            return _step(
                f"Bring {count} {item} to {site['id']}", {"job": "build", "at": site["id"], "brings": {}}, call
            )
    return None


def _store_job(town: _Town, me: dict) -> dict | None:
    if town.room(me["item"]) < sum([actor["count"] for actor in [me, *town.doing("store")]]):
        return None
    return _step(f"Store {me['count']} {me['item']}", {"job": "store"}, _skill("store"))


def _plant_job(town: _Town, bill: _Bill, order: _Order, me: dict) -> dict | None:
    seed = town.rules["seed"]
    trees = _FIELDS if order.farming else bill.trees_short()
    if not trees or me["item"] not in (None, seed):
        return None
    gardens = town.free(_built(town.state, "garden"))
    fields, garden = max([(_free_fields(town.state, each), each["id"]) for each in gardens], default=(0, None))
    piled = town.piled.get(seed, 0) > 0
    seeds = me["count"] or (town.piled if piled else town.stored).get(seed, 0)
    count = min(me["count"] or trees, seeds, fields, town.rules["stack"])
    if count <= 0:
        return None
    note = {"job": "plant", "item": seed, "count": count, "at": garden, "leaves": fields - count, "piled": piled}
    calls = [] if me["item"] else [_skill("pick_up" if piled else "fetch", item=seed, count=count)]
    return _step(f"Plant {count} {seed}", note, *calls, _skill("plant_seeds", garden=garden))


def _craft_job(town: _Town, bill: _Bill, me: dict) -> dict | None:
    """The first craft whose materials are in store. Sites have first call on them."""
    spare = _lacking(town.stored, bill.for_sites)
    for item in bill.crafts:
        recipe = town.rules["recipes"][item]
        stations = _named(town.stations(), recipe["station"])
        fit = [station for station in stations if not _lacking(station["goods"], recipe["needs"])]
        ready = [station for station in fit if not _lacking(_lacking(recipe["needs"], station["goods"]), spare)]
        if ready:
            station = _nearest(me, [each for each in ready if each["goods"]] or ready)["id"]
            note = {"job": "craft", "item": item, "count": 1, "at": station}
            return _step(f"Craft 1 {item}", note, _skill("craft_item", item=item, station=station))
        if stations and not fit:
            leftover, count = min(_lacking(stations[0]["goods"], recipe["needs"]).items())
            return _clear_job(town, stations[0], leftover, count)
    return None


def _clear_job(town: _Town, station: dict, item: str, count: int) -> dict:
    count = min(count, station["goods"][item], town.rules["stack"])
    note = {"job": "clear", "item": item, "count": count, "at": station["id"]}
    call = _skill("take_from", source=station["id"], item=item, count=count)
    return _step(f"Take {count} {item} off {station['id']}", note, call)


def _gather_job(town: _Town, bill: _Bill, me: dict) -> dict | None:
    """What a container needs comes first, then what other sites need, then whatever lags furthest behind."""
    for_box = town.rules["buildings"]["container"]["needs"] if _named(bill.sites, "container") else {}
    last_free_hands = for_box and not town.notes and town.room() < town.rules["stack"]

    def urgency(item: str) -> tuple:
        have = max(0, town.have(item))
        return have >= for_box.get(item, 0), have >= bill.for_sites.get(item, 0), bill.gross[item] / bill.raw[item]

    for item in sorted(bill.raw, key=urgency):
        if last_free_hands and item not in for_box:
            continue
        # Full loads save walking, but near the end small ones keep everybody busy.
        share = bill.seconds() / len(town.workers) / 2 / _seconds_a_piece(town.rules, item)
        lot = town.rules["tree_drops"].get(item, 2)
        load = max(lot, int(min(share, town.rules["stack"])) // lot * lot)
        step = _source_job(town, me, item, min(bill.raw[item], load, town.rules["stack"]))
        if step:
            return step
    return None


def _source_job(town: _Town, me: dict, item: str, count: int) -> dict | None:
    """Take what lies about, unless it lies in ones and a mine is quicker. Else mine it, or fell trees for it."""
    mines = _named(town.state["structures"], item)
    mines = [mine for mine in mines if town.ore_left[mine["id"]] >= min(count, _WORTH_A_TRIP, town.rules["mine_size"])]
    piled = town.piled.get(item, 0)
    if piled > (len([pile for pile in town.state["piles"] if item in pile["goods"]]) if mines else 0):
        count = min(count, piled)
        note = {"job": "pick", "item": item, "count": count}
        return _step(f"Pick up {count} {item}", note, _skill("pick_up", item=item, count=count))
    for station in town.stations():
        if item in station["goods"]:
            return _clear_job(town, station, item, count)
    if mines:
        mine = min(mines, key=lambda mine: (-min(count, town.ore_left[mine["id"]]), _distance(me, mine)))["id"]
        count = min(count, town.ore_left[mine])
        note = {"job": "dig", "item": item, "count": count, "at": mine}
        return _step(f"Mine {count} {item}", note, _skill("dig", ore=item, count=count, mine=mine))
    if item in town.rules["tree_drops"] and town.ripe > 0:
        count = min(count, town.ripe * town.rules["tree_drops"][item])
        note = {"job": "fell", "item": item, "count": count}
        return _step(f"Fell trees for {count} {item}", note, _skill("fell_trees", item=item, count=count))
    return None


def _drop_job(bill: _Bill, me: dict) -> dict | None:
    """With every container full, somebody must have free hands to build the next. The load is picked up later."""
    if not (me["item"] and _named(bill.sites, "container")):
        return None
    return _step(f"Drop {me['count']} {me['item']}", {"job": "drop"}, {"tool": "drop"})


def _merge_job(town: _Town, item: str, count: int) -> dict | None:
    """Bring stock that is spread over several containers into one."""
    boxes = _built(town.state, "container")
    boxes = [box for box in boxes if box["goods"].get(item, 0) + _room(town.state, box, item) >= count]
    if not boxes or town.stored.get(item, 0) < count:
        return None
    box = max(boxes, key=lambda box: box["goods"].get(item, 0))
    call = _skill("haul", item=item, count=count - box["goods"].get(item, 0), target=box["id"])
    return _step(f"Put {count} {item} together in {box['id']}", {"job": "merge"}, call)
