"""Companions inside the game: orders come from its chat, and the crew answers there."""

import asyncio
import re
from collections import Counter
from contextlib import suppress

from hireling.api.controls import Controls
from hireling.errors import UsageError
from hireling.models.prompts import compact_json
from hireling.planning.job import Stage
from hireling.runtime import conditions
from hireling.runtime.decisions import Decision
from hireling.runtime.journal import Event
from hireling.runtime.observer import View
from hireling.runtime.pack import Chat
from hireling.runtime.shift import Shift
from hireling.runtime.templates import fill

LOOK_SECONDS = 0.25
_JAPANESE = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
_PHRASES = {
    "goals": ("On it: {}.", "了解: {}。"),
    "done": ("Done: {}.", "完了: {}。"),
    "claimed": ("I think it is done: {}", "できたはずです: {}"),
    "failed": ("I could not do it: {}", "できませんでした: {}"),
    "limit": ("I had to stop: {}", "中断しました: {}"),
    "unclear": ("{}", "{}"),
    "halt": ("Stopped.", "止めました。"),
}


class Companions:
    def __init__(self, stage: Stage, chat: Chat, controls: Controls) -> None:
        self._stage, self._chat, self._controls = stage, chat, controls
        self._players = stage.options.players or chat.players
        self._seen: Counter[str] | None = None
        self._japanese = False
        self._to_say: asyncio.Queue[tuple[str | None, str]] = asyncio.Queue()
        self._shift = Shift(stage.clock, stage.budget)

    async def attend(self) -> None:
        """What was said before the run began is history, and is not obeyed."""
        stage = self._stage
        if (seen := stage.log.kept("chat")) is not None:
            self._seen = Counter(seen)
        await self._read(stage.observer.view)
        stage.observer.watchers.append(self._read)
        stage.log.listeners.append(self._answer)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS) as waiting:
                    speech = await self._to_say.get()
                    waiting.reschedule(None)
                    await self._say(*speech)
            stage.observer.forget()
            await stage.observer.observe()

    async def _read(self, view: View) -> None:
        """The gate observes before each action, so a stop in the chat is heeded before the next one."""
        lines = conditions.value(self._chat.lines, view.facts)
        if not isinstance(lines, list):
            return
        before, self._seen = self._seen, Counter()
        for line in lines:
            key = compact_json(line)
            self._seen[key] += 1
            new = before is not None and self._seen[key] > before[key]
            if new and isinstance(line, dict) and line.get(self._chat.speaker) in self._players:
                self._obey(str(line.get(self._chat.text, "")), line[self._chat.speaker])
        if self._seen != before:
            self._stage.log.keep("chat", self._seen)

    def _obey(self, text: str, player: str) -> None:
        try:
            self._controls.order(text, player=player)
        except UsageError as error:
            self._to_say.put_nowait((None, str(error)))

    def _answer(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case "order":
                self._japanese = bool(_JAPANESE.search(data["text"]))
                return
            case "goals":
                phrase, detail = "goals", "; ".join(goal["title"] for goal in data["goals"]) or data["text"]
            case "finished" if data["status"] in _PHRASES:
                phrase, detail = data["status"], data["reason"]
            case "control" if data["name"] == "halt":
                phrase, detail = "halt", ""
            case _:
                return
        self._to_say.put_nowait((event.worker, _PHRASES[phrase][self._japanese].format(detail)))

    async def _say(self, worker: str | None, text: str) -> None:
        stage, say = self._stage, self._chat.say
        worker = worker or next(iter(stage.observer.crew()), stage.game.lead)
        text = " ".join(text.split())[: self._chat.longest]  # a new line might start a command
        await stage.observer.observe()
        basis = stage.gate.basis(self._shift, worker, len(stage.gate.ledger.news))
        arguments = fill(say.arguments, {"text": text, "worker": worker})
        outcome = await stage.gate.act(Decision(worker, say.tool, arguments, "rule", basis, "chat", aside=True))
        if outcome.ok:
            stage.log.add("said", worker, text=text)
        else:
            stage.log.add("note", worker, text=f"The crew cannot speak in the chat: {outcome.message}")
