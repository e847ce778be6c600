"""`single`, with a working memory, and a comparison of up to three actions before each turn."""

from typing import Annotated

from pydantic import BaseModel, Field

from hireling.models.calls import object_of
from hireling.planning.job import Job
from hireling.planning.turns import ACTION, Action, Move, Seat, take_turns
from hireling.planning.turns.notebook import Note, Notebook
from hireling.runtime.shift import Ending

TURNS_SHOWN = 6
SCORE = {"type": "integer", "minimum": 0, "maximum": 10}
Score = Annotated[float, Field(ge=0, le=10)]


class Option(BaseModel):
    action: Action
    benefit: Score
    risk: Score


class Answer(BaseModel):
    reason: str = ""
    notes: list[Note] = []
    forget: list[int] = []
    options: list[Option] = Field(min_length=1, max_length=3)


async def play(job: Job) -> Ending:
    seat = Seat(job)
    notebook = Notebook(seat)

    def fault(answer: Answer) -> str | None:
        return next(filter(None, (seat.menu.fault(option.action.call) for option in answer.options)), None)

    async def decide() -> Move:
        notebook.mark_misses()
        messages = job.prompts.messages(
            "memory",
            briefing=seat.briefing,
            tools=seat.listing,
            **notebook.pages(),
            recap=seat.recap(TURNS_SHOWN, misses_listed=True),
            situation=seat.situation(),
        )
        grammar = seat.grammar(
            reason=seat.room.sentence,
            **notebook.shapes(),
            options={
                "type": "array",
                "items": object_of(action=ACTION, benefit=SCORE, risk=SCORE),
                "minItems": 1,
                "maxItems": 3,
            },
        )
        answer = await job.mind().ask(
            "turn", seat.illustrated(messages), Answer, grammar=grammar, check=fault, worker=seat.worker
        )
        notebook.write(answer.notes, answer.forget)
        job.log.add("thought", seat.worker, reason=answer.reason, memory=notebook.summary(), options=answer.options)
        best = max(answer.options, key=lambda o: (not notebook.objection(o.action.call), o.benefit - o.risk))
        return Move(best.action.call, answer.reason, notebook.objection(best.action.call))

    return await take_turns(seat, decide)
