import re


def read_bag(text: str) -> dict[str, int]:
    if "inventory" not in text.lower():
        raise ValueError("that is no inventory")
    return {item: int(count) for item, count in re.findall(r"- (\w+) \(x(\d+)\)", text)}
