"""One JSON decision a turn, from the state and the last few results."""

from pydantic import BaseModel

from hireling.planning.job import Job
from hireling.planning.turns import ACTION, Action, Move, Seat, take_turns
from hireling.runtime.shift import Ending

TURNS_SHOWN = 6


class Answer(BaseModel):
    reason: str = ""
    action: Action


async def play(job: Job) -> Ending:
    seat = Seat(job)

    async def decide() -> Move:
        messages = job.prompts.messages(
            "single",
            briefing=seat.briefing,
            tools=seat.listing,
            recap=seat.recap(TURNS_SHOWN),
            situation=seat.situation(),
        )
        answer = await job.mind().ask(
            "turn",
            seat.illustrated(messages),
            Answer,
            grammar=seat.grammar(reason=seat.room.sentence, action=ACTION),
            check=lambda answer: seat.menu.fault(answer.action.call),
            worker=seat.worker,
        )
        job.log.add("thought", seat.worker, reason=answer.reason)
        return Move(answer.action.call, answer.reason)

    return await take_turns(seat, decide)
