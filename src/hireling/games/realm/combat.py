"""Monsters, and fighting them or the dojo's dummy."""

from hireling.games.realm.death import die
from hireling.games.realm.rules import RULES, Haunt
from hireling.games.realm.state import FISTS, Monster, Refused, State
from hireling.games.realm.terrain import Tile, centre, floor
from hireling.games.realm.training import check

DUMMY = 0  # the target id of the dojo's dummy; monsters count from 1


def in_sight(state: State) -> list[Monster]:
    """Nearest first."""
    here = state.hero.tile
    near = [monster for monster in state.monsters if monster.tile.distance(here) <= RULES.combat.sight]
    return sorted(near, key=lambda monster: monster.tile.distance(here))


def attack(state: State, target: int | None) -> None:
    hero = state.hero
    targets = [monster.id for monster in in_sight(state)] + ([DUMMY] if hero.tile.place == "dojo" else [])
    if not targets:
        raise Refused("There is nothing here to attack.")
    if target is not None and target not in targets:
        raise Refused(f"You see no target {target}.")
    hero.stand_still()
    hero.target, hero.hidden, hero.dialog = targets[0] if target is None else target, False, "none"


def tick(state: State) -> None:
    if state.hero.target is not None:
        _fight(state)
    for monster in list(state.monsters):
        _act(state, monster)
    for index, haunt in enumerate(RULES.scenarios[state.scenario].haunts):
        _count_down(state, index, haunt)


def _fight(state: State) -> None:
    hero = state.hero
    monster = next((monster for monster in state.monsters if monster.id == hero.target), None)
    if monster is None and hero.target != DUMMY:
        hero.target = None
        return
    tile = monster.tile if monster else centre("dojo")
    if hero.tile.distance(tile) > 1:
        hero.tile = hero.tile.towards(tile)
    elif state.now >= hero.swings_at:
        hero.swings_at = state.now + RULES.combat.swing
        landed = hero.weapon == FISTS or check(state, "swords")
        if monster and landed:
            _wound(state, monster)


def _wound(state: State, monster: Monster) -> None:
    hero, species = state.hero, RULES.monsters[monster.kind]
    damage = state.rng.randint(*RULES.combat.damage[hero.weapon]) - species.armour
    if damage <= 0:
        state.note("glanced", f"Your blow does the {monster.kind} no harm.")
        return
    monster.hits -= damage
    state.note("struck", f"You hit the {monster.kind} for {damage}.")
    if monster.hits <= 0:
        bounty = state.rng.randint(*species.bounty)
        state.monsters.remove(monster)
        hero.target = None
        hero.backpack["gold"] += bounty
        state.tally.made["gold"] += bounty
        state.note("killed", f"You kill the {monster.kind} and take {bounty} gold.")


def _act(state: State, monster: Monster) -> None:
    hero, species = state.hero, RULES.monsters[monster.kind]
    hunting = hero.alive and (species.relentless or (hero.tile.place == monster.haunt and not hero.hidden))
    if not hunting:
        if state.now >= monster.leaves_at:
            state.monsters.remove(monster)
        return
    monster.leaves_at = state.now + RULES.combat.linger
    if state.now < monster.acts_at:
        return
    if species.relentless:
        monster.tile = Tile(hero.tile.facet, hero.tile.x + 1, hero.tile.y)
    if monster.tile.distance(hero.tile) > 1:
        monster.tile, monster.acts_at = monster.tile.towards(hero.tile), state.now + species.step
        return
    monster.acts_at = state.now + species.swing
    if state.rng.random() < species.accuracy:
        _hurt(state, monster.kind, state.rng.randint(*species.damage))


def _hurt(state: State, attacker: str, damage: int) -> None:
    hero = state.hero
    hero.hits -= damage
    hero.meditating = hero.hidden = False
    state.note("hurt", f"The {attacker} hits you for {damage}.")
    if hero.casting:
        hero.casting = None
        state.note("interrupted", "The blow ruins your cast.")
    if hero.hits < 1:
        die(state, attacker)


def _count_down(state: State, index: int, haunt: Haunt) -> None:
    """A haunt's clock runs while the living character is there and its last monster is gone."""
    due = state.haunts_due[index]
    if due is None or not state.hero.alive or state.hero.tile.place != haunt.place:
        return
    if any(monster.kind == haunt.monster for monster in state.monsters):
        return
    if due > 0:
        state.haunts_due[index] = due - RULES.tick
        return
    state.haunts_due[index] = None if haunt.once else float(state.rng.randint(*haunt.after))
    state.note("appeared", f"A {haunt.monster} appears.")
    monster = Monster(
        id=state.tally.events["appeared"],
        kind=haunt.monster,
        haunt=haunt.place,
        tile=state.rng.choice(floor(haunt.place)),
        hits=RULES.monsters[haunt.monster].hits,
        acts_at=state.now + RULES.monsters[haunt.monster].swing,
        leaves_at=state.now + RULES.combat.linger,
    )
    state.monsters.append(monster)
