def fill_basket(bot: Bot, count: int) -> int:
    """Pick this many apples."""
    for _ in range(count):
        bot.pick()
        bot.memory["picked"] = bot.memory.get("picked", 0) + 1
    return count


def share_out(goals: list[dict], state: dict, crew: dict) -> dict:
    left = goals[0]["target"] - (goals[0]["progress"] or 0) - sum([step["note"] for step in crew["running"]])
    steps = []
    for worker in crew["idle"][: max(left, 0)]:
        candidates = [{"skill": "fill_basket", "arguments": {"count": 1}}]
        steps.append({"id": f"{worker}-{crew['time']}", "title": "Pick", "candidates": candidates, "note": 1})
    return {"steps": steps}
