import pytest

from hireling.errors import ModelError, UsageError
from hireling.models import InvalidReply, Message, Unavailable, open_model
from tests.support.chat_server import Raw
from tests.support.jev_server import JevServer

pytestmark = pytest.mark.anyio
STATE = [Message("system", "Keep the miner alive."), Message("user", "Health is low.")]
OPTIONS = {"dig": "Dig a hole", "rest": "Do nothing"}


@pytest.fixture
def jev(start, monkeypatch):
    def jev(server, spec="jev"):
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        return start(open_model(spec))

    return jev


async def test_a_choice_comes_with_its_probability_and_cost(jev):
    with JevServer(["rest"]) as server:
        run = jev(server)
        assert await run.mind.choose("select", STATE, OPTIONS) == "rest"
    question = {"type": "choice", "instructions": "Keep the miner alive.", "criteria": OPTIONS}
    assert server.requests[0].body == {
        "model": "jev-latest",
        "state": "Health is low.",
        "questions": {"next": question},
    }
    assert run.events()[0].data["probabilities"]["rest"] == 0.9
    assert run.budget.usage.cost_usd > 0


async def test_another_client_agrees_on_the_wire_format(jev):
    from pydantic_ai.models.decision import ChoiceQuestion, DecisionRequest
    from pydantic_ai.models.system_one import SystemOneModel
    from pydantic_ai.providers.system_one import SystemOneProvider

    question = ChoiceQuestion(criteria=OPTIONS, instructions="Keep the miner alive.")
    with JevServer(["rest", "rest"]) as server:
        await jev(server).mind.choose("select", STATE, OPTIONS)
        provider = SystemOneProvider(base_url=server.origin, api_key=server.environment["TYPESAFE_API_KEY"])
        async with SystemOneModel("jev-latest", provider=provider) as other:
            response = await other.decide(DecisionRequest(state="Health is low.", questions={"next": question}), {})
    ours, theirs = server.requests
    assert (ours.path, ours.body, response.answers["next"].choice) == (theirs.path, theirs.body, "rest")


@pytest.mark.parametrize("wrappers", [0, 1, 2])
async def test_cloudflare_may_wrap_the_answer(jev, wrappers):
    with JevServer(lambda state, options: min(options), wrappers=wrappers) as server:
        assert await jev(server, "jev:cloudflare").mind.choose("select", STATE, OPTIONS) == "dig"
    assert server.requests[0].body["model"] == "typesafe/jev"


@pytest.mark.parametrize(("line", "kind"), [("fly", InvalidReply), (Raw(503), Unavailable), (Raw(200, {}), ModelError)])
async def test_a_failed_choice_is_neither_guessed_nor_retried(jev, line, kind):
    with JevServer([line, "dig"]) as server, pytest.raises(kind):
        await jev(server).mind.choose("select", STATE, OPTIONS)
    assert len(server.requests) == 1


async def test_what_jev_cannot_do_is_refused_before_sending(jev):
    with JevServer([]) as server:
        mind = jev(server).mind
        with pytest.raises(UsageError, match="--selector"):
            await mind.write("plan", STATE)
        with pytest.raises(ModelError, match="255 options"):
            await mind.choose("select", STATE, {str(number): "" for number in range(256)})
    assert not server.requests
