"""The rules. Every move checks first and changes afterwards, so a refused one changes nothing."""

import re
import unicodedata
from typing import Self

from pydantic import BaseModel, Field

from hireling.games.gengo import hints, puzzle
from hireling.games.gengo.kana import to_hiragana
from hireling.games.gengo.schema import (
    KANJI,
    MAX_KANA,
    AnswerOutcome,
    BadInput,
    Challenge,
    Guess,
    GuessOutcome,
    Offer,
    Outcome,
    Refused,
    Shop,
    State,
    Vitals,
)
from hireling.games.gengo.tables import Item, dictionary, rules


class Game(BaseModel, hide_input_in_errors=True):
    """One game: the state that the player sees, and the two secrets behind it."""

    state: State
    seed: int = Field(repr=False)
    era: puzzle.Era = Field(repr=False)

    @classmethod
    def new(cls, run_id: str, seed: int, scenario: str) -> Self:
        state = State(
            run_id=run_id,
            status="playing",
            day=1,
            money=rules().start_money,
            satiety=rules().start_satiety,
            answer=None,
            challenge=_challenge(seed, day=1),
            inventory={},
            purchases={},
            hints=[],
            guesses=0,
            last_guess=None,
        )
        return cls(state=state, seed=seed, era=puzzle.SCENARIOS[check_scenario(scenario)](seed))

    def shop(self) -> Shop:
        return Shop(
            items=[
                Offer(item=name, price=item.price, label=item.label, satiety=item.satiety, stock=self._stock(name))
                for name, item in rules().items.items()
            ]
        )

    def buy(self, name: str) -> Outcome:
        state, item = self._playing(), _item(name)
        if self._stock(name) == 0:
            raise Refused(f"売り切れです。 / {name} is sold out.")
        if item.price > state.money:
            raise Refused(f"お金が足りません。 / {name} costs {item.price} yen, and you have {state.money}.")
        state.money -= item.price
        state.purchases[name] = state.purchases.get(name, 0) + 1
        if item.satiety:
            state.inventory[name] = state.inventory.get(name, 0) + 1
            return self._outcome(f"買いました。 / Bought {name}. Use it to eat it.")
        if name == "hint_ume":
            state.hints += hints.interviews(self.era)
        return self._outcome(f"買いました。 / Bought {name}.", *self._effect(name))

    def use(self, name: str) -> Outcome:
        state, item = self._playing(), _item(name)
        if not item.satiety and name in state.purchases:
            return self._outcome(*self._effect(name))
        if name not in state.inventory:
            raise Refused(f"持っていません。 / You have no {name}. Buy it first.")
        left = state.inventory.pop(name) - 1
        if left:
            state.inventory[name] = left
        state.satiety = min(state.satiety + item.satiety, rules().max_satiety)
        eaten = f"食べました。 / Ate {name}."
        if name != "senbei":
            return self._outcome(eaten)
        state.hints.append(hints.cracker_marks(self.era)[state.purchases[name] - left - 1])
        return self._outcome(eaten, state.hints[-1])

    def guess(self, kanji: str, reading: str) -> GuessOutcome:
        state, kanji, reading = self._playing(), _kanji(kanji, count=2), _reading(reading)
        state.guesses += 1
        state.last_guess = Guess(
            kanji=kanji,
            reading=reading,
            correct=puzzle.Era(kanji, reading) == self.era,
            lamps=hints.lamps(kanji, self.era.kanji) if "hint_take" in state.purchases else None,
            compasses=hints.compasses(reading, self.era.reading) if "hint_matsu" in state.purchases else None,
        )
        if state.last_guess.correct:
            state.status = "cleared"
            outcome = self._outcome("正解！扉が開きました。 / Right! The door opens.")
        else:
            self._hunger(rules().guess_satiety)
            outcome = self._outcome("不正解。 / Wrong.")
        return GuessOutcome(**dict(outcome), **dict(state.last_guess))

    def answer(self, kanji: str) -> AnswerOutcome:
        state, kanji = self._playing(), _kanji(kanji, count=1)
        challenge = state.challenge
        if not challenge.answers_left:
            raise Refused("今日の回答は終わりです。 / No answers are left today. A new challenge comes tomorrow.")
        if kanji not in dictionary():
            raise BadInput(f"辞書にない字です。 / {kanji} is not in the game's dictionary. Try a commoner kanji.")
        fault = _fault(kanji, challenge)
        challenge.answers_left -= 1
        challenge.answered.append(kanji)
        if not fault:
            state.money += rules().prize
        outcome = self._outcome(fault or f"正解！ / Right! You win {rules().prize} yen.")
        return AnswerOutcome(**dict(outcome), correct=not fault, answers_left=challenge.answers_left)

    def end_day(self) -> Outcome:
        state = self._playing()
        allowance = max(rules().first_allowance - rules().allowance_drop * (state.day - 1), 0)
        state.money += allowance
        state.day += 1
        state.challenge = _challenge(self.seed, state.day)
        self._hunger(rules().day_satiety)
        return self._outcome(f"一日が終わりました。 / The day is over. You are paid {allowance} yen.")

    def _playing(self) -> State:
        if self.state.status != "playing":
            raise Refused(f"ゲームは終わっています。 / This game has ended: {self.state.status}.")
        return self.state

    def _stock(self, name: str) -> int | None:
        stock = rules().items[name].stock
        return None if stock is None else stock - self.state.purchases.get(name, 0)

    def _effect(self, hint: str) -> list[str]:
        if hint == "hint_ume":
            return hints.interviews(self.era)
        return ["次の回答から動きます。 / It works by itself on every later guess."]

    def _hunger(self, amount: int) -> None:
        self.state.satiety = max(self.state.satiety - amount, 0)
        if not self.state.satiety:
            self.state.status = "game_over"

    def _outcome(self, *lines: str) -> Outcome:
        state = self.state
        if state.status == "game_over":
            lines += ("空腹で倒れました。 / You collapse from hunger.",)
        if state.status != "playing":
            state.answer = f"{self.era.kanji} ({self.era.reading})"
        return Outcome(message="\n".join(lines), **state.model_dump(include=set(Vitals.model_fields)))


def check_scenario(name: str) -> str:
    if name not in puzzle.SCENARIOS:
        raise BadInput(f"There is no scenario {name[:40]!r}. Choose from: {', '.join(puzzle.SCENARIOS)}.")
    return name


def _challenge(seed: int, day: int) -> Challenge:
    reading, strokes = puzzle.challenge_reading(seed, day), puzzle.min_strokes(day)
    return Challenge(on_reading=reading, min_strokes=strokes, answers_left=rules().answers_a_day)


def _fault(kanji: str, challenge: Challenge) -> str | None:
    entry = dictionary()[kanji]
    if kanji in challenge.answered:
        return f"その字はもう答えました。 / You have already answered {kanji} today."
    if challenge.on_reading not in entry.readings:
        return f"音読みが違います。 / {kanji} does not have the on-reading {challenge.on_reading}."
    if entry.strokes < challenge.min_strokes:
        return f"画数が足りません。 / {kanji} has only {entry.strokes} strokes."
    return None


def _item(name: str) -> Item:
    if name not in rules().items:
        raise BadInput(f"その品物はありません。 / There is no such item. Choose from: {', '.join(rules().items)}.")
    return rules().items[name]


def _kanji(text: str, count: int) -> str:
    if not re.fullmatch(f"{KANJI}{{{count}}}", text):
        raise BadInput(f"漢字{count}字で答えてください。 / `kanji` must be exactly {count} kanji.")
    return unicodedata.normalize("NFKC", text)


def _reading(text: str) -> str:
    reading = to_hiragana(text[: 2 * MAX_KANA + 1])  # A half-width kana may take two letters.
    if not re.fullmatch(f"[ぁ-ゖ]{{1,{MAX_KANA}}}", reading):
        raise BadInput(
            f"読みはかなで答えてください。 / `reading` must be 1 to {MAX_KANA} hiragana or katakana, without ー."
        )
    return reading
