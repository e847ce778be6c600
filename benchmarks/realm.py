"""The two-speed agent on the realm: python -m benchmarks.realm {scenarios,reviews,jev,selectors}"""

import argparse
import asyncio
import os
import statistics
import tempfile

from hireling.models import ScriptedModel
from tests.support.jev_server import JevServer
from tests.support.realm import PLANS, Game, escalating_after, in_dojo

ORDER = "Raise Ninjitsu to 60"
STORY = {"campaign": ["withdrew", "bought", "equipped", "killed", "died", "resurrected", "looted"]}
PLANNER_SECONDS = 75


async def scenarios(seeds: int) -> None:
    """A run counts if it is done, cast only in the dojo, and the game's own events show its scenario's steps."""
    for scenario in ("dojo", "campaign", "plateau"):
        results, good = [], 0
        for seed in range(1, seeds + 1):
            game = await Game(order=ORDER, model="embedded", scenario=scenario, seed=seed).play()
            tally, story = game.world.tally, STORY.get(scenario, [])
            shown = [event for event in tally.first_at if event in story] == story
            changed = scenario != "plateau" or (game.of("plan", why="stall") and tally.casts_by_spell["shadowjump"])
            good += bool(game.result.status == "done" and set(tally.casts_by_place) == {"dojo"} and shown and changed)
            results.append(game.result)
        minutes = [result.game_seconds / 60 for result in results]
        print(
            f"{scenario}: {good} of {seeds}; median {statistics.median(minutes):.0f} game minutes, "
            f"longest {max(minutes):.0f}; at most {max(result.model_calls for result in results)} model calls",
            flush=True,
        )


async def reviews(seeds: int) -> None:
    """Casts a minute while a slow planner, asked at every review, is thinking, and while it is not."""
    casts, seconds = [0, 0], [0.0, 0.0]
    for seed in range(1, seeds + 1):
        planner = ScriptedModel(lambda request: {"keep": True}, latency=PLANNER_SECONDS)
        game = await Game(planner=planner, always_review=True, seed=seed, arrange=in_dojo).play()
        ends = [plan.time for plan in game.of("plan", by="model")]
        first = ends[0]  # whole cycles only, and not the start on a full store of mana
        for cast in game.of("action", tool="cast"):
            if first <= cast.time < ends[-1]:
                casts[any(end - PLANNER_SECONDS <= cast.time < end for end in ends)] += 1
        seconds[1] += PLANNER_SECONDS * (len(ends) - 1)
        seconds[0] += ends[-1] - first - PLANNER_SECONDS * (len(ends) - 1)
    between, during = (60 * count / time for count, time in zip(casts, seconds, strict=True))
    print(f"{during:.2f} casts a minute in {seconds[1] / PLANNER_SECONDS:.0f} reviews, {between:.2f} between them")
    print(f"ratio: {during / between:.1%}")


async def jev(_: int) -> None:
    """A model's recorded plans, and a stand-in for Jev that takes 0.8 s a reply, at real speed."""
    with JevServer(escalating_after(10, lambda: game), delay=0.8) as server:
        os.environ.update(server.environment)
        game = Game(model=f"replay:{PLANS / 'jev.jsonl'}", no_playbook=True, selector="jev", speed=1, max_time=130)
        await game.play()
    for plan in game.of("plan"):
        legs, casts = ([a for a in game.of("action", tool=tool) if a.seq < plan.seq] for tool in ("move", "cast"))
        print(f"{plan.time:5.1f} s: plan for {plan.data['why']}, after {len(legs)} legs and {len(casts)} casts")
    print(f"{len(game.of('action', tool='cast'))} casts in all; {game.result.model_calls} model calls")


async def selectors(seeds: int) -> None:
    """The first 45 s: the walk to the dojo, and training. Thinking takes no game time here."""
    for selector in ("rule", "embedded"):
        for seed in range(1, seeds + 1):
            game = await Game(selector=selector, seed=seed, max_game_time=45).play()
            result, calls = game.result, game.of("model")
            replies = [call.data.get("reply", "") for call in calls]
            print(
                f"{selector}, seed {seed}: {game.world.tally.casts_by_spell.total()} casts, "
                f"ninjitsu {result.state['skills']['ninjitsu']} after {result.game_seconds:.0f} s; {len(calls)} calls, "
                f"{sum('wait' in reply for reply in replies)} waits, {len(game.of('choice', choice='escalate'))} "
                f"escalations; {result.wall_seconds:.0f} s on the wall",
                flush=True,
            )


def main() -> None:
    measures = {measure.__name__: measure for measure in (scenarios, reviews, jev, selectors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--seeds", type=int, default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HIRELING_HOME"] = folder
        asyncio.run(measures[args.measure](args.seeds))


if __name__ == "__main__":
    main()
