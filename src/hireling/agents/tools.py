"""The game's tools as the model's native functions, and their results as a conversation."""

from dataclasses import replace

from hireling.models import Message
from hireling.planning.job import Job
from hireling.planning.turns import Move, Seat, Turn, take_turns
from hireling.runtime.shift import Ending


async def play(job: Job) -> Ending:
    seat = Seat(job)
    opening = [replace(message, stable=True) for message in job.prompts.messages("tools", briefing=seat.briefing)]
    window: list[Message] = []
    shown = 0

    async def decide() -> Move:
        nonlocal shown
        for number, turn in seat.turns_since(shown):
            window.extend(_exchange(turn, number))
        shown = seat.played
        if len(window) > 2 * seat.room.turns:
            # Half goes at once, so that most requests begin as the last did and the model's cache of it holds.
            del window[: -2 * (seat.room.turns // 2)]
        messages = seat.illustrated(
            [*opening, *window, *job.prompts.messages("turn", recap="", situation=seat.situation())]
        )
        return Move(await job.mind().call("turn", messages, seat.tools, worker=seat.worker))

    return await take_turns(seat, decide)


def _exchange(turn: Turn, number: int) -> list[Message]:
    call = turn.call if turn.call.id else replace(turn.call, id=f"turn{number:05}")
    return [Message("assistant", tool_call=call), Message("tool", turn.result, tool_call_id=call.id)]
