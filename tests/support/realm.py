"""Plays the realm in this process, with its world and its events in view of a test or a benchmark."""

from pathlib import Path
from unittest.mock import patch

from hireling.api import Options, Run
from hireling.games.realm.terrain import floor
from hireling.games.realm.world import Realm

NINJITSU = "train skill=ninjitsu level=60"
PLANS = Path(__file__).parents[1] / "agents" / "realm_plans"
"""Replies that a large model gave to the planner's prompt."""


class Game:
    """`arrange` may change the world's state before play. `react` is called with this and each journal event."""

    def __init__(self, goals=NINJITSU, *, arrange=None, react=None, **options):
        goals = [] if options.get("order") else goals
        self.run = Run(Options.of(game="realm", goals=goals, **{"model": "none", "seed": 1, **options}))
        self.run.listeners.append(self._hear)
        self.events = []
        self._arrange, self._react = arrange, react

    async def play(self):
        new = Realm.new

        def watched(*arguments):
            realm = new(*arguments)
            self.world = realm.state
            if self._arrange and realm.state.scenario == (self.run.options.scenario or "dojo"):
                self._arrange(self.world)
            return realm

        with patch.object(Realm, "new", watched):
            self.result = await self.run.play()
        return self

    def of(self, kind, **data):
        return [event for event in self.events if event.kind == kind and data.items() <= event.data.items()]

    def _hear(self, event):
        self.events.append(event)
        if self._react:
            self._react(self, event)


def escalating_after(casts, game):
    """A script for the Jev stand-in: it takes the first option, but escalates once, after that many casts."""

    def choose(state, options):
        due = len(game().of("action", tool="cast")) >= casts and not game().of("choice", choice="escalate")
        return "escalate" if due else next(iter(options))

    return choose


def in_dojo(world):
    world.hero.tile = floor("dojo")[0]


CAST = {
    "id": "cast",
    "tool": "cast",
    "arguments": {"spell": "mirror_image"},
    "when": "mana >= 10 and followers < max_followers",
    "repeat": True,
}


def training(*candidates, **settings):
    """A plan of one stage, as a planner model would write it."""
    return {"steps": [{"id": "train", "done": "skills.ninjitsu >= 60", "candidates": candidates or [CAST]}], **settings}
