"""One player's place at a game: what they see, what they may call, and what came of it."""

import asyncio
from collections import deque
from dataclasses import replace
from typing import Any

from hireling.models import Image, Message, ToolCall, ToolSpec
from hireling.models.base import JsonSchema
from hireling.models.calls import call_schema, describe_tool, object_of
from hireling.planning.job import Job
from hireling.planning.turns.history import Turn, as_images, recall, renamed, show, turn_of
from hireling.planning.turns.menu import CLAIM, GIVE_UP, WAIT, Menu
from hireling.planning.turns.room import ROOMY, TIGHT
from hireling.planning.turns.rut import Rut
from hireling.runtime import conditions
from hireling.runtime.decisions import Basis, Decision, Outcome, Refusal
from hireling.runtime.replies import shorten
from hireling.runtime.shift import Ending

MOST_IMAGES = 4
ACTION = {"$ref": "#/$defs/action"}


class Seat:
    def __init__(self, job: Job, *, small: bool | None = None) -> None:
        """`small` is whether the player needs short prompts and a narrow choice. By default the model says."""
        self.job, self.menu, self.worker = job, Menu(job), job.lead
        self.small = not job.mind().model.capable if small is None else small
        self.room = TIGHT if self.small else ROOMY
        self.ending: Ending | None = None
        self.turns: deque[Turn] = deque(maxlen=self.room.turns)
        self.played = 0
        """How many turns have been added to `turns`, which keeps the latest."""
        self.lookups: dict[str, Turn] = {}
        self.briefing = job.prompts.render(
            "briefing",
            about=job.pack.about or shorten(job.game.instructions, self.room.result),
            guide=job.pack.guide,
            worker=self.worker if job.pack.crew.names else None,
            order=job.mission.order,
            goals=job.mission.standings(job.observer.view.facts),
        )
        self._hidden = set(job.game.session)
        self._rut = Rut()
        self._news: list[str] = []
        self._observing = {
            seen.tool for seen in job.pack.observations.values() if not (seen.arguments or seen.once or seen.parser)
        }
        self._recall()

    @property
    def tools(self) -> list[ToolSpec]:
        """For this turn. A small model ignores a warning, so it loses the tools that it is stuck on until it moves."""
        menu = self.menu
        useful = [spec for name, spec in menu.specs.items() if not self._only_observes(name)]
        if not self.small:
            return useful
        worn_out = self._rut.worn_out()
        fresh = [spec for spec in useful if spec.name not in worn_out and menu.tools[spec.name] is not GIVE_UP]
        return fresh if any(not menu.is_own(spec.name) for spec in fresh) else useful

    @property
    def listing(self) -> str:
        """The tools in words, the same on every turn."""
        specs = (spec for name, spec in self.menu.specs.items() if not self._only_observes(name))
        return "\n".join(f"- {describe_tool(spec)}" for spec in specs)

    def grammar(self, **properties: JsonSchema) -> JsonSchema:
        """The schema of a reply, in which `ACTION` stands for a call of one of this turn's tools."""
        call, definitions = call_schema(self.tools)
        return object_of(**properties) | {"$defs": {"action": call, **definitions}}

    def situation(self) -> str:
        """The state, and whatever else the player must know now."""
        job, budget = self.job, self.job.shift.budget
        goals = job.mission.standings(job.observer.view.facts) if job.mission.goals else []
        return job.prompts.render(
            "situation",
            state=self._state(),
            faults=job.observer.view.faults,
            goals=[goal for goal in goals if goal.progress is not None and goal.target is not None],
            news=self._news,
            doubts=self._doubts(),
            fruitless=self._rut.depth,
            turns_left=None if budget.limits.turns is None else budget.limits.turns - budget.usage.turns,
        )

    def recap(self, count: int, *, misses_listed: bool = False) -> str:
        """What was looked up, the last `count` turns in brief, and the last result in full.

        With `misses_listed`, the results of wrong guesses are elsewhere in the prompt, and are not repeated.
        """
        turns = list(self.turns)[-count:]
        return self.job.prompts.render(
            "recap",
            lookups=[turn for turn in self.lookups.values() if turn not in turns[-1:]],
            earlier=[turn.brief(0 if misses_listed and turn.missed else self.room.brief) for turn in turns[:-1]],
            last=turns[-1] if turns else None,
        )

    def turns_since(self, played: int) -> list[tuple[int, Turn]]:
        """With their numbers."""
        first = max(played, self.played - len(self.turns))
        return [(number, self.turns[number - self.played]) for number in range(first, self.played)]

    @property
    def images(self) -> tuple[Image, ...]:
        """Those of the last result and of the state."""
        latest = self.turns[-1].images if self.turns else ()
        return (*latest, *as_images(self.job.observer.view.pictures))[:MOST_IMAGES]

    def illustrated(self, messages: list[Message]) -> list[Message]:
        """With the present images on the last message, if the model takes any."""
        if self.job.mind().model.takes_images and (images := self.images):
            return [*messages[:-1], replace(messages[-1], images=images)]
        return messages

    async def look(self) -> Basis:
        """Bring `situation` up to date, before thinking. Raises if no turn is left to think about."""
        job = self.job
        await job.gate.wait_until_free(self.worker)
        await job.observer.observe()
        await asyncio.sleep(0)  # if that observation ended the run, this is where the agent is cancelled
        job.shift.budget.check_turn()
        for news in job.gate.ledger.news[job.mission.news_read :]:
            action = news.action
            call = ToolCall(self.menu.name_of(action.tool), action.arguments)
            if action.worker == self.worker:
                self._keep(self._turn(call, action.outcome(), action.before))
        self._news = job.news()
        return job.basis(self.worker)

    async def play(self, call: ToolCall, basis: Basis, reason: str = "", objection: str | None = None) -> Turn:
        """Carry out a call, or with an `objection`, refuse it."""
        job, before = self.job, self.job.observer.view.facts
        tool = self.menu.tools.get(call.name)
        decision = Decision(self.worker, tool.name if tool else call.name, call.arguments, "model", basis, reason)
        if self.menu.is_own(call.name) and not objection:
            objection = "it was decided for work that is over" if basis.shift.ending else self.menu.fault(call)
        if objection:
            outcome = await job.gate.refuse(decision, Refusal("agent", objection))
        elif self.menu.is_own(call.name):
            outcome = await self._serve(call)
        else:
            outcome = await job.gate.act(decision)
        turn = self._turn(call, outcome, before)
        self._keep(turn)
        self._rut.note(turn, (self._state(), self.images))
        if not self.ending and (cause := self._rut.cause() or self._no_progress()):
            doubts = "".join(f" The outcome of {doubt}, is unknown: see `hireling settle`." for doubt in self._doubts())
            self.ending = Ending("failed", cause + doubts)
        return turn

    async def _serve(self, call: ToolCall) -> Outcome:
        job, tool = self.job, self.menu.tools[call.name]
        if tool is WAIT:
            await job.clock.sleep(call.arguments["seconds"])
            await job.observer.observe(job.clock.now())
        elif tool is CLAIM:
            self.ending = Ending("claimed", call.arguments["reason"])
        else:
            self.ending = Ending("failed", f"the model gave up: {call.arguments['reason']}")
        return Outcome("confirmed")

    def _turn(self, call: ToolCall, outcome: Outcome, before: conditions.Facts) -> Turn:
        turn = turn_of(call, outcome, self._hidden, self.room.result)
        said = {"result": outcome.reply.data, "text": outcome.reply.text} if outcome.reply else {}
        return self._judged(turn, before=before, **said)

    def _judged(self, turn: Turn, **names: Any) -> Turn:
        rule = self.menu.rule(turn.call)
        if not (rule and rule.spec.miss and turn.status == "confirmed"):
            return turn
        scope = {**self.job.observer.view.facts, **names, "args": turn.call.arguments, "worker": self.worker}
        return replace(turn, missed=bool(conditions.holds(rule.spec.miss, scope)))

    def _keep(self, turn: Turn) -> None:
        if self.turns and self.turns[-1].images:
            self.turns[-1] = replace(self.turns[-1], images=())
        self.turns.append(turn)
        self.played += 1
        if turn.status == "confirmed" and (rule := self.menu.rule(turn.call)) and rule.reads:
            self.lookups.pop(str(turn), None)
            self.lookups[str(turn)] = turn
            if len(self.lookups) > self.room.lookups:
                del self.lookups[next(iter(self.lookups))]

    def _recall(self) -> None:
        """After a pause or a crash, the journal says what was played."""
        result = None
        for turn, result in recall(self.job.log, self.worker, self.room.turns, self._hidden, self.room.result):  # noqa: B007
            self._keep(renamed(turn, self.menu.name_of(turn.call.name)))
        if self.turns:  # the state can speak only for the last
            self.turns[-1] = self._judged(self.turns[-1], result=result)

    def _doubts(self) -> list[str]:
        blocking = (action for action in self.job.gate.ledger.open.values() if not action.rule.repeat)
        return [str(action) for action in blocking if action.status == "unknown"]

    def _state(self) -> str:
        job = self.job
        echoes = job.pack.folder is None or not job.pack.observations  # then `last` is the last result over again
        state = show(job.observer.view.state, self._hidden | {"last"} if echoes else self._hidden, self.room.state)
        return "" if state == "{}" else state

    def _only_observes(self, name: str) -> bool:
        """Calling it would waste a turn on what every prompt shows."""
        tool = self.menu.tools[name]
        return tool.reads and tool.name in self._observing and not tool.schema.get("properties")

    def _no_progress(self) -> str | None:
        mission, view = self.job.mission, self.job.observer.view
        if (idle := self.job.clock.now() - mission.progressed_at) < mission.stall * mission.patience:
            return None
        goals = [goal.title for goal in mission.standings(view.facts) if goal.progress is not None and not goal.done]
        return f"stalled: {idle:.0f} game seconds brought no progress on: {goals[0]}" if goals else None
