"""Workers who write their own skills and have no manager. The first gets the order; all share one channel."""

from hireling.errors import suggest
from hireling.planning.job import Job
from hireling.planning.roster import Roster
from hireling.planning.tasks import Decision, Tasks
from hireling.planning.writing import SkillWriter
from hireling.runtime.pack import Table
from hireling.runtime.replies import shorten
from hireling.runtime.shift import Ending

ALL = "all"
LINES_KEPT = 40
LONGEST_LINE = 1000
MOST_SILENCES = 3  # times in a row that everyone was idle
MOST_TALK = 4  # turns for each peer, without anyone taking a task


class Line(Table):
    to: str
    text: str


class Turn(Decision):
    say: list[Line] = []


async def play(job: Job) -> Ending:
    with Roster(job) as roster:
        return await Peers(job, Tasks(job, roster, SkillWriter(job))).run()


class Peers:
    """A peer thinks only when it is spoken to or its task ends, so an idle one costs nothing."""

    def __init__(self, job: Job, tasks: Tasks) -> None:
        self._job, self._tasks = job, tasks
        self._owner = f"peers/{job.mission.number}"
        self._first = self._names()[0]
        self._doing: dict[str, str] = {}
        """What each peer that is awake is busy with."""
        self._called: dict[str, str] = {}
        """Why each peer is to take a turn."""
        self._ending: Ending | None = None
        self._silences = self._talk = 0

    async def run(self) -> Ending:
        self._called[self._first] = "you have the order"
        while not (ending := self._ending or self._tasks.stalled()):
            names = self._names()
            self._first = self._first if self._first in names else names[0]
            self._called = {name: why for name, why in self._called.items() if name in names}
            if not (self._called or self._doing):
                self._silences += 1
                self._called[self._first] = "everyone is idle, and the order is still open"
            if self._silences > MOST_SILENCES or self._talk > MOST_TALK * len(names):
                return Ending("failed", "nobody takes up the work")
            for name in [name for name in self._called if name not in self._doing]:
                self._doing[name] = "thinking"
                self._job.shift.spawn(self._take_turn(name, self._called.pop(name)))
            await self._job.shift.changed.wait()
        return ending

    async def _take_turn(self, name: str, why: str) -> None:
        job = self._job
        await job.observer.observe()
        self._called.pop(name, None)  # it is about to read all that was said
        self._tasks.called_back.discard(name)
        peers = {peer: self._doing.get(peer, "idle") for peer in self._names() if peer != name}
        heard = [line["text"] for line in self._channel() if line["to"] in (name, ALL)]
        values = self._tasks.values(" ".join(heard[-1:])) | {"name": name, "first": self._first, "peers": peers}
        messages = job.prompts.messages("peer", **values, channel=self._channel(), why=why)
        with job.thinking():
            mind = job.mind("planner")
            turn = await mind.ask("peer", messages, Turn, check=lambda turn: self._fault(name, turn), worker=name)
        for line in turn.say:
            self._say(name, line)
        self._ending, self._talk = self._ending or turn.ending, self._talk + 1
        job.shift.changed.fire()
        if turn.task and not self._ending:
            self._doing[name], self._silences, self._talk = turn.task.text, 0, 0
            await self._tasks.do(name, turn.task, reason=turn.reason)
            self._called.setdefault(name, "your task has ended")
        del self._doing[name]
        job.shift.changed.fire()

    def _say(self, name: str, line: Line) -> None:
        said = {"by": name, "to": line.to, "text": shorten(line.text, LONGEST_LINE)}
        self._job.remember(self._owner, {"channel": [*self._channel(), said][-LINES_KEPT:]})
        self._job.log.add("said", name, text=f"@{line.to} {said['text']}", to=line.to)
        for peer in self._names():
            if peer != name and line.to in (peer, ALL):
                self._called[peer] = f"{name} has spoken to you"
                self._tasks.called_back.add(peer)

    def _fault(self, name: str, turn: Turn) -> str | None:
        others = [*(peer for peer in self._names() if peer != name), ALL]
        if stranger := next((line.to for line in turn.say if line.to not in others), None):
            return f"You cannot speak to {stranger!r}. {suggest(stranger, others)}"
        if turn.ending and name != self._first:
            return f"Only {self._first} can end the order. Say how your part went."
        return self._tasks.fault(turn)

    def _names(self) -> list[str]:
        """The lead comes last: it is a peer for what only it can do."""
        crew, lead = self._job.crew(), self._job.lead
        return [*crew, lead] if lead not in crew and (self._job.shift.commands(lead) or not crew) else crew

    def _channel(self) -> list[dict[str, str]]:
        return list(self._job.memory(self._owner).get("channel", []))
