"""Two players that know only the public tools and the shipped data: one that reasons, and one that does not."""

from collections import Counter
from random import Random

from hireling.games.gengo import hints
from hireling.games.gengo.puzzle import possible_eras
from hireling.games.gengo.tables import dictionary, rules

TURNS = 80


class Table:
    """One game behind `call`, with its turns counted. Looking at the state is free, as it is for agents."""

    def __init__(self, call, run_id):
        self._call, self._run_id = call, run_id
        self.turns = 0

    async def state(self):
        return await self._call("game_state", run_id=self._run_id)

    async def move(self, tool, **arguments):
        self.turns += 1
        return await self._call(tool, run_id=self._run_id, **arguments)

    async def play(self, player):
        while (state := await self.state())["status"] == "playing" and self.turns < TURNS:
            tool, arguments = player.choose(state)
            await self.move(tool, **arguments)
        return state["status"]


class Solver:
    """Earns the hints on its list, then guesses among the eras that would have given the same signs."""

    def __init__(self, shopping=("hint_ume", "hint_take", "hint_matsu")):
        self.shopping = shopping
        self.eras = possible_eras()
        self.heard = []

    def choose(self, state):
        challenge = state["challenge"]
        wanted = [item for item, count in Counter(self.shopping).items() if state["purchases"].get(item, 0) < count]
        if state["inventory"]:
            return "use_item", {"item": next(iter(state["inventory"]))}
        if state["satiety"] <= 11 and state["money"] >= rules().items["bento"].price:
            return "buy_item", {"item": "bento"}
        if not wanted:
            return "guess_era", self.best_guess(state)._asdict()
        if state["money"] >= rules().items[wanted[0]].price:
            return "buy_item", {"item": wanted[0]}
        if challenge["answers_left"]:
            return "answer_challenge", {"kanji": joyo_answers(challenge)[0]}
        return "end_day", {}

    def best_guess(self, state):
        if state["hints"] != self.heard:
            self.heard = state["hints"]
            self.eras = [
                era for era in self.eras if {*self.heard} <= {*hints.interviews(era), *hints.cracker_marks(era)}
            ]
        if guess := state["last_guess"]:
            self.eras = [era for era in self.eras if era.kanji != guess["kanji"] and agrees(era, guess)]
        return self.eras[len(self.eras) // 2]


class RandomPlayer:
    """Well-formed moves by chance. Its guesses are even drawn from the eras that can be the answer."""

    def __init__(self, seed):
        self.random = Random(seed)

    def choose(self, state):
        pick = self.random.choice
        moves = [
            ("buy_item", {"item": pick(list(rules().items))}),
            ("use_item", {"item": pick(list(rules().items))}),
            ("guess_era", pick(possible_eras())._asdict()),
            ("answer_challenge", {"kanji": pick(pick(possible_eras()).kanji)}),
            ("end_day", {}),
        ]
        return pick(moves)


def agrees(era, guess):
    if guess["compasses"] is not None and guess["compasses"] != hints.compasses(guess["reading"], era.reading):
        return False
    return guess["lamps"] is None or guess["lamps"] == hints.lamps(guess["kanji"], era.kanji)


def joyo_answers(challenge):
    return [
        kanji
        for kanji, entry in dictionary().items()
        if challenge["on_reading"] in entry.readings
        and entry.joyo
        and entry.strokes >= challenge["min_strokes"]
        and kanji not in challenge["answered"]
    ]
