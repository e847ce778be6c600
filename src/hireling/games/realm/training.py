"""Skill checks and gains, and what uses them outside a fight: spells, hiding, meditation and bandages."""

from hireling.games.realm.rules import RULES, Spell
from hireling.games.realm.state import Casting, Refused, State
from hireling.games.realm.terrain import Tile

USABLE_SKILLS = ("hiding", "meditation")


def check(state: State, skill: str, difficulty: tuple[float, float] = (0, 100), ceiling: float = 100) -> bool:
    """Roll for success, whose chance rises linearly over `difficulty`, and then for a gain."""
    skills, rules = state.hero.skills, RULES.character
    value, (low, high) = skills[skill], difficulty
    chance = min(max((value - low) / (high - low), 0), 1)
    success = state.rng.random() < chance
    unused_total = 1 - sum(skills.values()) / rules.total_skill_cap
    unused_own = 1 - value / rules.skill_cap
    gain_chance = (unused_total + unused_own) / 4 + ((1 - chance) / 4 if success else 0)
    if state.rng.random() < gain_chance and value < min(high, ceiling, rules.skill_cap):
        skills[skill] = round(value + 0.1, 1)
        state.note("gained", f"Your {skill} rises to {skills[skill]}.")
    return success


def cast(state: State, spell: str) -> None:
    hero, rules = state.hero, RULES.spells[spell]
    if hero.casting or state.now < hero.casts_at:
        raise Refused("You have not yet recovered from your last cast.")
    if hero.mana < rules.mana:
        raise Refused(f"You need {rules.mana} mana for {spell}.")
    if rules.clone_seconds and len(hero.clones_end) >= RULES.character.followers:
        raise Refused("You have too many followers for another clone.")
    if rules.needs_hiding and not hero.hidden:
        raise Refused(f"You must be hidden for {spell}.")
    hero.stand_still()
    hero.casting, hero.hidden = Casting(spell, state.now + rules.cast), rules.needs_hiding
    state.tally.casts_by_place[hero.tile.place or "road"] += 1
    state.tally.casts_by_spell[spell] += 1


def _finish_cast(state: State, spell: str) -> None:
    hero, rules = state.hero, RULES.spells[spell]
    hero.casting, hero.casts_at = None, state.now + rules.recovery
    success = check(state, rules.skill, rules.difficulty, state.ceilings.get(spell, RULES.character.skill_cap))
    hero.hidden = hero.hidden and success
    if not success:
        state.note("fizzled", f"Your {spell} fizzles.")
        return
    hero.mana -= rules.mana
    if rules.clone_seconds:
        hero.clones_end.append(state.now + rules.clone_seconds + hero.skills[rules.skill] / 4)
    if rules.jump:
        hero.tile = _landing(state, rules)
    state.note("cast", f"You cast {spell}.")


def _landing(state: State, spell: Spell) -> Tile:
    """A tile a few steps away. A jump never crosses into or out of a place."""
    tile = start = state.hero.tile
    for _ in range(spell.jump):
        options = [near for near in tile.neighbours() if near.ground == "." and near.place == start.place]
        tile = state.rng.choice(options or [tile])
    return tile


def use_skill(state: State, skill: str) -> None:
    hero = state.hero
    if hero.casting or state.now < hero.uses_skill_at:
        raise Refused("You must wait a moment before you use a skill.")
    if any(monster.tile.distance(hero.tile) <= 1 for monster in state.monsters):
        raise Refused("You cannot do that with a monster upon you.")
    hero.stand_still()
    hero.uses_skill_at = state.now + RULES.character.skill_delay
    success = check(state, skill)
    if skill == "hiding":
        hero.hidden = success
    else:
        hero.meditating = success
    state.note(skill if success else "failed", f"You {'succeed' if success else 'fail'} at {skill}.")


def bandage(state: State) -> None:
    hero = state.hero
    if not hero.backpack["bandage"]:
        raise Refused("You have no bandage.")
    if hero.bandage_ends is not None:
        state.note("bandage_wasted", "You tear off the unfinished bandage.")
    hero.backpack["bandage"] -= 1
    state.tally.gone["bandage"] += 1
    hero.bandage_ends = state.now + RULES.bandage.seconds
    state.note("bandaging", "You begin to apply a bandage.")


def _finish_bandage(state: State) -> None:
    hero = state.hero
    least, most = RULES.bandage.heals
    middle = (least + most) // 2
    healed = state.rng.randint(middle, most) if check(state, "healing") else state.rng.randint(least, middle)
    hero.bandage_ends, hero.hits = None, min(hero.hits + healed, RULES.character.hits)
    state.note("healed", f"The bandage heals up to {healed} hit points.")


def tick(state: State) -> None:
    hero, rules = state.hero, RULES.character
    if not hero.alive:
        return
    mana_rate = rules.meditating_mana_per_second if hero.meditating else rules.mana_per_second
    hero.mana = min(hero.mana + mana_rate * RULES.tick, rules.mana)
    hero.hits = min(hero.hits + rules.hits_per_second * RULES.tick, rules.hits)
    hero.meditating = hero.meditating and hero.mana < rules.mana
    if hero.clones_end and hero.clones_end[0] <= state.now:
        del hero.clones_end[0]
    if hero.casting and hero.casting.ends <= state.now:
        _finish_cast(state, hero.casting.spell)
    if hero.bandage_ends is not None and hero.bandage_ends <= state.now:
        _finish_bandage(state)
