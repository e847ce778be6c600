"""Tiles, places and paths. Nothing here changes during a game."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from hireling.games.realm.rules import RULES

DOOR, GATE = "+", "O"
_SOLID = "#~"
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))


class Tile(NamedTuple):
    facet: str
    x: int
    y: int

    @property
    def ground(self) -> str | None:
        """The map's character here, or None off the map."""
        rows = RULES.facets[self.facet].rows
        return rows[self.y][self.x] if 0 <= self.y < len(rows) and 0 <= self.x < len(rows[0]) else None

    @property
    def walkable(self) -> bool:
        ground = self.ground
        return ground is not None and ground not in _SOLID

    @property
    def place(self) -> str | None:
        for name, place in RULES.places.items():
            left, top, right, bottom = place.area
            if left <= self.x <= right and top <= self.y <= bottom and place.facet == self.facet:
                return name
        return None

    def distance(self, other: Tile) -> float:
        """In steps over open ground, where a diagonal is one step."""
        return max(abs(self.x - other.x), abs(self.y - other.y)) if self.facet == other.facet else float("inf")

    def neighbours(self) -> Iterator[Tile]:
        return (Tile(self.facet, self.x + dx, self.y + dy) for dx, dy in _DIRECTIONS)

    def towards(self, goal: Tile) -> Tile:
        """The next tile of a chase, which neither plans ahead nor opens doors."""
        options = [tile for tile in self.neighbours() if tile.walkable and tile.ground != DOOR]
        return min([self, *options], key=lambda tile: (tile.x - goal.x) ** 2 + (tile.y - goal.y) ** 2)


def centre(place: str) -> Tile:
    listed = RULES.places[place]
    return Tile(listed.facet, listed.x, listed.y)


def floor(place: str) -> list[Tile]:
    """The tiles of a place that can be stood on."""
    listed = RULES.places[place]
    left, top, right, bottom = listed.area
    tiles = (Tile(listed.facet, x, y) for y in range(top, bottom + 1) for x in range(left, right + 1))
    return [tile for tile in tiles if tile.walkable]


def beyond_gate(facet: str) -> Tile:
    """Where this facet's moongate sets a traveller down: beside the other one."""
    other = RULES.facets[facet].gate.to
    gate = RULES.facets[other].gate
    return Tile(other, gate.x + 1, gate.y)


def find_path(start: Tile, goal: Tile, longest: int) -> list[Tile] | None:
    """A shortest path without its start, taking doors as open; None if it would have more than `longest` steps."""
    came_from = {start: start}
    frontier = deque([(start, 0)])
    while frontier and goal not in came_from:
        tile, steps = frontier.popleft()
        for near in tile.neighbours():
            if near not in came_from and steps + 1 + near.distance(goal) <= longest and near.walkable:
                came_from[near] = tile
                frontier.append((near, steps + 1))
    if goal not in came_from:
        return None
    path = []
    while goal != start:
        path.append(goal)
        goal = came_from[goal]
    return path[::-1]
