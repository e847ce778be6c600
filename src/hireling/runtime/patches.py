"""Differences between JSON values, so that the journal stores only what changed.

A patch is a list of edits: `[path, value]` sets, `[path]` removes.
"""

from typing import Any

Patch = list[list[Any]]


def diff(old: Any, new: Any, path: tuple[str | int, ...] = ()) -> Patch:
    if old == new:
        return []
    edits: Patch = []
    if isinstance(old, dict) and isinstance(new, dict):
        edits += [[[*path, key]] for key in old if key not in new]
        for key, value in new.items():
            if key not in old:
                edits.append([[*path, key], value])
            elif old[key] != value:
                edits += diff(old[key], value, (*path, key))
        return edits
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        changed = [index for index, value in enumerate(new) if old[index] != value]
        if len(changed) <= max(4, len(new) // 2):  # else the list has shifted, and is shorter whole
            for index in changed:
                edits += diff(old[index], new[index], (*path, index))
            return edits
    return [[list(path), new]]


def apply(value: Any, patch: Patch) -> Any:
    """Edit `value` in place, and return it, or what replaces it."""
    for path, *new in patch:
        if not path:
            value = new[0]
            continue
        parent = value
        for key in path[:-1]:
            parent = parent[key]
        if new:
            parent[path[-1]] = new[0]
        else:
            del parent[path[-1]]
    return value
