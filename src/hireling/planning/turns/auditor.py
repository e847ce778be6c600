"""A second agent, with no tools, whose word a purchase or a guess needs before it is sent."""

from typing import Any, Literal

from agents import Agent, FunctionTool, Runner
from pydantic import BaseModel, ValidationError

from hireling.models import Message, ToolCall
from hireling.models.calls import call_schema, object_of
from hireling.planning.turns.loop import Action
from hireling.planning.turns.relay import Relay
from hireling.planning.turns.sdk_bridge import NO_TRACING, AnsweringModel
from hireling.planning.turns.seat import ACTION
from hireling.runtime.decisions import spell

ABOUT = "Ask the strategy auditor about a purchase or a guess before you make it. It costs no turn."


class Proposal(BaseModel):
    action: Action
    reason: str = ""


class Verdict(BaseModel):
    reason: str = ""
    verdict: Literal["approve", "reject", "revise"]
    revised: Action | None = None


class Auditor:
    def __init__(self, relay: Relay) -> None:
        self._relay, self._seat = relay, relay.seat
        seat, toolbox = relay.seat, relay.seat.job.game.toolbox
        self.name = seat.menu.free_name("audit")
        self.covers = [
            name for name, tool in seat.menu.tools.items() if any(rule.spec.kind for rule in toolbox.rules(tool.name))
        ]
        instructions = seat.job.prompts.render("auditor", briefing=seat.briefing, tools=seat.listing)
        self._agent = Agent(name="auditor", instructions=instructions, model=AnsweringModel(self._answer))
        self._approved: tuple[int, ToolCall] | None = None
        """An approval is for one call, on the turn for which it was given."""
        self._asked_on = -1

    def as_tool(self) -> FunctionTool:
        async def invoke(_: Any, arguments: str) -> str:
            self._asked_on = self._seat.played
            try:
                proposal = Proposal.model_validate_json(arguments)
            except ValidationError:
                return 'Give {"action": {"tool": NAME, "arguments": {...}}, "reason": TEXT}.'
            call = proposal.action.call
            return self._seat.menu.fault(call) or await self._audit(call, proposal.reason) or "Approved. Make the call."

        call, definitions = call_schema([self._seat.menu.specs[name] for name in self.covers])
        schema = object_of(action=call, reason=self._seat.room.sentence) | {"$defs": definitions}
        # Once a turn, or a player could consult for ever and never meet the limit on turns.
        return FunctionTool(
            self.name,
            ABOUT,
            schema,
            invoke,
            strict_json_schema=False,
            is_enabled=lambda *_: self._asked_on != self._seat.played,
        )

    async def objection(self, call: ToolCall) -> str | None:
        """A player that skips the audit gets it all the same."""
        menu = self._seat.menu
        if menu.fault(call) or not ((rule := menu.rule(call)) and rule.spec.kind):
            return None
        if self._approved == (self._seat.played, call):
            return None
        objection = await self._audit(call, "")
        if objection and self._approved:  # the refusal takes a place in the history, and the revision comes after it
            self._approved = (self._seat.played + 1, self._approved[1])
        return objection

    async def _audit(self, call: ToolCall, reason: str) -> str | None:
        seat = self._seat
        case = seat.job.prompts.render(
            "audit",
            recap=seat.recap(seat.room.turns // 2),
            situation=seat.situation(),
            call=spell(call.name, call.arguments),
            reason=reason,
        )
        result = await Runner.run(self._agent, case, run_config=NO_TRACING)
        verdict = Verdict.model_validate_json(result.final_output)
        seat.job.log.add("audit", seat.worker, tool=call.name, arguments=call.arguments, **verdict.model_dump())
        if verdict.verdict == "reject":
            self._approved = None
            return f"The auditor rejects it: {verdict.reason}"
        approved = verdict.revised.call if verdict.verdict == "revise" and verdict.revised else call
        self._approved = (seat.played, approved)
        if approved == call:
            return None
        return f"The auditor approves {spell(approved.name, approved.arguments)} instead: {verdict.reason}"

    async def _answer(self, messages: list[Message]) -> str:
        seat = self._seat
        grammar = seat.grammar(
            reason=seat.room.sentence,
            verdict={"enum": ["approve", "reject", "revise"]},
            revised={"anyOf": [{"type": "null"}, ACTION]},
        )

        def fault(verdict: Verdict) -> str | None:
            if verdict.verdict != "revise":
                return None
            return seat.menu.fault(verdict.revised.call) if verdict.revised else 'To revise, give "revised".'

        async def think() -> Verdict:
            with seat.job.thinking():
                mind = seat.job.mind()
                return await mind.ask("audit", messages, Verdict, grammar=grammar, check=fault, worker=seat.worker)

        return (await self._relay.do(think)).model_dump_json()
