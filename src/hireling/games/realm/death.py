"""Dying, resurrection and corpses."""

from collections import Counter

from hireling.games.realm.rules import RULES
from hireling.games.realm.state import Corpse, Refused, State
from hireling.games.realm.trade import put_away_weapon


def die(state: State, killer: str) -> None:
    hero = state.hero
    put_away_weapon(state)
    state.corpses.append(Corpse(hero.tile, hero.backpack, state.now + RULES.death.corpse_seconds))
    hero.stand_still()
    hero.backpack, hero.clones_end, hero.bandage_ends = Counter(), [], None
    hero.alive, hero.hidden, hero.hits, hero.mana = False, False, 0.0, 0.0
    hero.dialog = "resurrect" if hero.tile.place == "healer" else "none"
    state.note("died", f"The {killer} kills you. Your ghost must find the healer.")


def answer_dialog(state: State, accept: bool) -> None:
    hero = state.hero
    if hero.dialog == "none":
        raise Refused("No dialog is open.")
    if hero.dialog == "resurrect" and accept:
        hero.alive, hero.hits = True, float(RULES.death.hits)
        state.note("resurrected", "You live again.")
    else:
        state.note("dialog_closed", "You close the dialog.")
    hero.dialog = "none"


def loot(state: State) -> None:
    hero = state.hero
    corpse = next((corpse for corpse in state.corpses if corpse.tile.distance(hero.tile) <= RULES.death.reach), None)
    if corpse is None:
        raise Refused("No corpse of yours is within reach.")
    state.corpses.remove(corpse)
    hero.backpack.update(corpse.items)
    state.note("looted", "You take your belongings from your corpse.")


def tick(state: State) -> None:
    if state.corpses and state.corpses[0].decays_at <= state.now:
        state.tally.gone.update(state.corpses.pop(0).items)
        state.note("decayed", "Your corpse decays, with all that it held.")
