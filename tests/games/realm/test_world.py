import statistics
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hireling.games.realm import sight
from hireling.games.realm.rules import RULES
from hireling.games.realm.state import FISTS
from hireling.games.realm.terrain import Tile, centre, find_path, floor
from hireling.games.realm.world import Realm


def at(place, scenario="dojo", seed=0):
    realm = Realm.new(seed, scenario)
    realm.state.hero.tile = floor(place)[0]
    return realm


def do(realm, verb, seconds=0.25, **arguments):
    realm.request(verb, **arguments)
    wait(realm, seconds)
    return realm.state.journal[-1].text if realm.state.journal else ""


def wait(realm, seconds):
    realm.advance(realm.state.now + seconds)


def cast_rested(realm, spell="mirror_image"):
    hero = realm.state.hero
    hero.mana, hero.clones_end, hero.hidden = 60.0, [], True
    do(realm, "cast", 3.5, spell=spell)


def test_the_dojo_is_far_and_its_own_tile_unwalkable():
    assert all(Realm.new(seed).state.hero.tile.distance(centre("dojo")) > 80 for seed in range(20))
    assert "Nobody can stand" in do(at("dojo"), "move", x=95, y=16)


@pytest.mark.parametrize("place", RULES.places)
def test_every_place_can_be_reached_from_its_facets_gate(place):
    facet = RULES.places[place].facet
    gate = RULES.facets[facet].gate
    assert find_path(Tile(facet, gate.x, gate.y), floor(place)[0], 200)


def test_near_walks_work_and_far_ones_often_fail():
    def arrivals(distance):
        realms = [Realm.new(seed) for seed in range(30)]
        return sum("arrive" in do(realm, "move", 10, x=realm.state.hero.tile.x + distance, y=16) for realm in realms)

    assert arrivals(16) == 30
    assert 0 < arrivals(18) < 18


def test_a_door_stops_the_living_until_it_is_opened():
    realm = Realm.new()
    assert "closed door" in do(realm, "move", 5, x=9, y=7)
    do(realm, "open_door")
    do(realm, "move", 5, x=9, y=7)
    assert realm.state.hero.tile.place == "bank"


def test_a_moongate_leads_to_the_other_facet():
    realm = Realm.new()
    do(realm, "move", 6, x=23, y=26)
    assert realm.state.hero.tile.facet == "isle"


def test_sixty_takes_200_to_250_casts():
    def casts(seed):
        realm = at("dojo", seed=seed)
        while realm.state.hero.skills["ninjitsu"] < 60:
            cast_rested(realm)
        return realm.state.tally.casts_by_place["dojo"]

    assert 200 <= statistics.mean(casts(seed) for seed in range(12)) <= 250


def test_a_clone_costs_mana_and_holds_a_slot_until_it_fades():
    realm = at("dojo")
    hero = realm.state.hero
    hero.skills["ninjitsu"] = 80.0
    do(realm, "cast", 1.75, spell="mirror_image")
    assert hero.mana == 50
    assert "not yet recovered" in do(realm, "cast", 1.75, spell="mirror_image")
    for _ in range(4):
        do(realm, "cast", 3.5, spell="mirror_image")
    assert "too many followers" in do(realm, "cast", spell="mirror_image")
    realm.advance(51.5)
    assert len(hero.clones_end) == 5
    realm.advance(51.75)
    assert len(hero.clones_end) == 4
    assert hero.skills["ninjitsu"] == 80


def test_the_plateau_stops_one_spell_only():
    realm = at("dojo", "plateau")
    skills = realm.state.hero.skills
    for _ in range(400):
        cast_rested(realm)
    stuck = skills["ninjitsu"]
    assert 55 <= stuck <= 59
    realm.state.hero.hidden = False
    assert "must be hidden" in do(realm, "cast", spell="shadowjump")
    for _ in range(30):
        cast_rested(realm, "shadowjump")
    assert skills["ninjitsu"] > stuck
    assert realm.state.hero.tile.place == "dojo"


def test_a_second_bandage_cancels_the_first():
    realm = at("dojo")
    realm.state.hero.hits = 20.0
    do(realm, "bandage", 4)
    do(realm, "bandage", 8.25)
    assert realm.state.tally.events["healed"] == 1
    assert realm.state.hero.backpack["bandage"] == 3
    assert 20 <= realm.state.hero.hits - 20 - 0.3 * 12.25 <= 32.01


def test_the_bank_works_only_nearby_and_pays_a_doubled_request_twice():
    assert "too far" in do(Realm.new(), "withdraw", count=10)
    realm = at("bank")
    realm.request("withdraw", count=10)
    do(realm, "withdraw", count=10)
    assert realm.state.bank_gold == 980


def test_the_shop_needs_its_dialog_and_fills_an_order_in_part():
    realm = at("shop")
    assert "not open" in do(realm, "buy", item="bandage", count=1)
    do(realm, "open_shop")
    assert "18 of the 30" in do(realm, "buy", item="bandage", count=30)
    assert "costs 120" in do(realm, "buy", item="sword", count=1)


@pytest.mark.parametrize(("weapon", "kills"), [("fists", 0), ("sword", 1)])
def test_a_bandit_falls_only_to_a_weapon(weapon, kills):
    realm = at("dojo", "campaign")
    realm.state.hero.weapon = weapon
    while not realm.state.monsters:
        wait(realm, 1)
    do(realm, "attack", 50, target=None)
    assert realm.state.tally.events["killed"] == kills


def test_a_blow_ruins_a_cast():
    realm = at("dojo", "campaign")
    while realm.state.tally.events["hurt"] < 10:
        cast_rested(realm)
    assert realm.state.tally.events["interrupted"]


def killed_by_the_revenant():
    realm = at("dojo", "campaign")
    realm.state.haunts_due[0] = None
    while not realm.state.monsters:
        wait(realm, 0.25)
    realm.state.hero.tile = floor("wilds")[0]
    wait(realm, 8)
    return realm


def test_death_and_the_way_back():
    realm = killed_by_the_revenant()
    state, hero = realm.state, realm.state.hero
    assert not hero.alive
    assert "ghost" in do(realm, "bandage")
    hero.tile = Tile("mainland", 9, 18)
    do(realm, "move", 20, x=9, y=25)
    do(realm, "answer_dialog", accept=True)
    assert (hero.alive, int(hero.hits), hero.backpack["bandage"]) == (True, 10, 0)
    assert "within reach" in do(realm, "loot")
    hero.tile = state.corpses[0].tile
    do(realm, "loot")
    assert hero.backpack["bandage"] == 2
    hero.tile = floor("dojo")[0]
    wait(realm, 900)
    assert state.tally.events["died"] == 1


def test_a_corpse_lasts_14_minutes():
    realm = killed_by_the_revenant()
    died = realm.state.tally.first_at["died"]
    realm.advance(died + 839)
    assert realm.state.corpses
    realm.advance(died + 840)
    assert not realm.state.corpses


def test_readings_go_missing_and_looking_changes_nothing():
    watched, alone = at("dojo", "campaign"), at("dojo", "campaign")
    seen = []
    for second in range(400):
        watched.advance(second)
        seen.append(sight.status(watched.state))
    alone.advance(399)
    assert watched.save() == alone.save()
    assert 0 < sum(status.mana is None for status in seen) < 30
    assert max(len(status.model_dump_json()) for status in seen) < 2000


def test_a_saved_world_does_not_grow():
    realm = at("dojo")
    sizes = []
    for _ in range(2):
        for _ in range(500):
            do(realm, "cast", 3.5, spell="mirror_image")
        sizes.append(len(realm.save()))
    assert sizes[1] < sizes[0] * 1.1


def test_one_seed_gives_one_world_in_another_process():
    script = (
        "from hireling.games.realm.world import Realm, Tile\n"
        "realm = Realm.new(3, 'campaign')\n"
        "realm.state.hero.tile = Tile('mainland', 89, 11)\n"
        "realm.advance(600)\n"
        "print(realm.save())"
    )
    realm = at("dojo", "campaign", 3)
    realm.advance(600)
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == realm.save()


def request(verb, **arguments):
    return st.tuples(st.just(verb), st.fixed_dictionaries(arguments))


counts = st.integers(1, 300)
VISITS = {
    "bank": request("withdraw", count=counts) | request("deposit", count=counts),
    "shop": request("open_shop") | request("buy", item=st.sampled_from(list(RULES.goods)), count=counts),
    "healer": request("move", x=st.just(9), y=st.just(25)) | request("answer_dialog", accept=st.just(True)),
    "dojo": request("loot") | request("bandage") | request("cast", spell=st.just("mirror_image")),
    "wilds": request("loot") | request("equip", item=st.just("sword")) | request("attack", target=st.none()),
}
visits = st.lists(
    st.one_of(
        st.tuples(st.just(place), st.lists(st.tuples(requests, st.sampled_from([0, 0.3, 5, 90])), max_size=6))
        for place, requests in VISITS.items()
    ),
    min_size=5,
    max_size=12,
)


def holdings(state):
    total = Counter(gold=state.bank_gold) + state.hero.backpack + state.shop + state.tally.gone
    total.update(item for corpse in state.corpses for item in corpse.items.elements())
    total.update([state.hero.weapon] if state.hero.weapon != FISTS else [])
    return total - state.tally.made


@given(st.integers(0, 99), visits)
def test_gold_and_goods_are_never_created_or_lost(seed, visits):
    realm = Realm.new(seed, "campaign")
    realm.state.hero.backpack.update(gold=300, sword=1)
    before = holdings(realm.state)
    for place, requests in visits:
        realm.state.hero.tile = floor(place)[0]
        for (verb, arguments), seconds in requests:
            do(realm, verb, seconds, **arguments)
            assert holdings(realm.state) == before
            assert min([realm.state.bank_gold, *realm.state.hero.backpack.values(), *realm.state.shop.values()]) >= 0


@given(st.integers(0, 99), visits)
def test_saving_and_the_size_of_time_steps_change_nothing(seed, visits):
    plain, restored, now = Realm.new(seed, "campaign"), Realm.new(seed, "campaign"), 0
    for place, requests in visits:
        plain.state.hero.tile = restored.state.hero.tile = floor(place)[0]
        for (verb, arguments), seconds in requests:
            plain.request(verb, **arguments)
            restored.request(verb, **arguments)
            restored.advance(now + seconds / 3)
            restored = Realm.restore(restored.save())
            now += seconds
            plain.advance(now)
            restored.advance(now)
    assert restored.save() == plain.save()
