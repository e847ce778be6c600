"""The OpenAI Agents SDK runs the loop. A second agent audits each purchase and guess before it is sent."""

from hireling.errors import UsageError
from hireling.planning.job import Job
from hireling.planning.turns import Seat
from hireling.planning.turns.relay import Relay
from hireling.runtime.shift import Ending

try:
    from agents import Agent, MaxTurnsExceeded, Runner

    from hireling.planning.turns.auditor import Auditor
    from hireling.planning.turns.sdk_bridge import NO_TRACING, GatedServer, MeteredModel
except ImportError as error:
    raise UsageError(f'The agent sdk needs its extra ({error}). Run: pip install "hireling[sdk]"') from error


async def play(job: Job) -> Ending:
    seat = Seat(job)
    relay = Relay(seat)
    model = MeteredModel(relay, await seat.look())
    auditor = Auditor(relay)
    player = Agent(
        name="player",
        instructions=job.prompts.render("sdk", briefing=seat.briefing, auditor=auditor.name, audited=auditor.covers),
        model=model,
        mcp_servers=[GatedServer(relay, model, auditor.objection)],
        tools=[auditor.as_tool()] if auditor.covers else [],
    )

    async def run_loop() -> None:
        """The SDK resends its whole history, so it is started afresh from a summary now and then."""
        while True:
            opening = job.prompts.render("turn", recap=seat.recap(seat.room.turns // 2), situation=seat.situation())
            try:
                await Runner.run(player, opening, max_turns=seat.room.turns, run_config=NO_TRACING)
            except MaxTurnsExceeded:
                continue

    return await relay.serve_for(run_loop())
