import pytest

from hireling.errors import ModelError, UsageError
from hireling.models import Message, ScriptedModel, ToolCall, ToolSpec, Unavailable, open_model
from hireling.models.replay import export_replay

pytestmark = pytest.mark.anyio
TOOLS = [ToolSpec("dig", "", {})]


def asking(text):
    return [Message("system", "A guide."), Message("user", text)]


@pytest.fixture(params=["run", "file"])
async def replay(request, start, pauses, tmp_path):
    script = [Unavailable("Busy."), "north", "south", "east", ToolCall("dig", {"x": 1})]
    run = start(ScriptedModel(script, capable=False, latency=2))
    for worker, text in [("ada", "Where?"), ("bo", "Where?"), ("ada", "And now?")]:
        await run.mind.write("way", asking(text), worker=worker)
    await run.mind.call("turn", asking("Act."), TOOLS)
    run.log.flush()
    file = tmp_path / "replies.jsonl"
    assert export_replay(run.id, file) == 4
    return start(open_model(f"replay:{file if request.param == 'file' else run.id}"))


async def test_replies_follow_their_requests_in_any_order(replay):
    mind = replay.mind
    assert (await mind.call("turn", asking("Act."), TOOLS)).arguments == {"x": 1}
    assert await mind.write("way", asking("And now?"), worker="bo") == "east"
    assert await mind.write("way", asking("Where?"), worker="bo") == "south"
    assert await mind.write("way", asking("Where?"), worker="ada") == "north"
    assert (mind.model.departure, mind.model.capable, mind.model.latency) == (None, False, 2)


async def test_a_departure_is_told_once_and_again_when_replies_run_out(replay):
    replies = [await replay.mind.write("way", asking("Whither?"), worker=worker) for worker in ("bo", "ada", "ada")]
    assert replies == ["south", "north", "east"]
    (note,) = replay.events("note")
    assert "call 1 (way): message 2 (user, 'Whither?')" in note.data["text"]
    with pytest.raises(ModelError, match=r"no reply left for call 4.*departs from the recording at call 1"):
        await replay.mind.write("way", asking("Where?"))


async def test_a_file_needs_only_purposes_and_replies(start, tmp_path):
    file = tmp_path / "replies.jsonl"
    file.write_bytes('\ufeff{"purpose": "way", "reply": "北"}\r\n\r\n'.encode())
    run = start(open_model(f"replay:{file}"))
    assert await run.mind.write("way", asking("Where?")) == "北"
    assert not run.events("note")
    file.write_text('{"purpose": "way"}\n{"reply": "north"}')
    with pytest.raises(UsageError, match="line 2: purpose"):
        open_model(f"replay:{file}")
