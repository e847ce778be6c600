"""The bank, the shop and the character's own things. A request that arrives twice is carried out twice."""

from hireling.games.realm.rules import RULES
from hireling.games.realm.state import FISTS, Refused, State


def withdraw(state: State, count: int) -> None:
    state.require_place("bank")
    if count > state.bank_gold:
        raise Refused(f"Your account holds only {state.bank_gold} gold.")
    state.bank_gold -= count
    state.hero.backpack["gold"] += count
    state.note("withdrew", f"You withdraw {count} gold.")


def deposit(state: State, count: int) -> None:
    state.require_place("bank")
    backpack = state.hero.backpack
    if count > backpack["gold"]:
        raise Refused(f"You carry only {backpack['gold']} gold.")
    backpack["gold"] -= count
    state.bank_gold += count
    state.note("deposited", f"You deposit {count} gold.")


def open_shop(state: State) -> None:
    state.require_place("shop")
    state.hero.stand_still()
    state.hero.dialog = "shop"
    state.note("dialog", "The shopkeeper shows you the wares.")


def buy(state: State, item: str, count: int) -> None:
    backpack, price = state.hero.backpack, RULES.goods[item].price
    if state.hero.dialog != "shop":
        raise Refused("The shop's dialog is not open.")
    if not state.shop[item]:
        raise Refused(f"The shop is out of {item} for now.")
    sold = min(count, state.shop[item], backpack["gold"] // price)
    if not sold:
        raise Refused(f"One {item} costs {price} gold, and you carry {backpack['gold']}.")
    backpack.update({item: sold, "gold": -sold * price})
    state.shop.update({item: -sold, "gold": sold * price})
    state.note("bought", f"You buy {sold} of the {count} {item} ordered, for {sold * price} gold.")


def equip(state: State, item: str) -> None:
    hero = state.hero
    if not hero.backpack[item]:
        raise Refused(f"There is no {item} in your backpack.")
    put_away_weapon(state)
    hero.backpack[item] -= 1
    hero.weapon = item
    state.note("equipped", f"You wield the {item}.")


def put_away_weapon(state: State) -> None:
    hero = state.hero
    if hero.weapon != FISTS:
        hero.backpack[hero.weapon] += 1
        hero.weapon = FISTS


def tick(state: State) -> None:
    if state.now % RULES.shop.restock_every:
        return
    for item, good in RULES.goods.items():
        delivered = min(good.restock, good.shelf - state.shop[item])
        state.shop[item] += delivered
        state.tally.made[item] += delivered
