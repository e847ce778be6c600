"""The tile map, and ways across it. Buildings stand only on tiles that nobody can walk on, so ways never change."""

from collections import deque

from hireling.games.workshop.rules import Map

Tile = tuple[int, int]

STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


def distance(a: Tile, b: Tile) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def around(tile: Tile) -> list[Tile]:
    """The tile and its eight neighbours: everywhere from which it is in reach."""
    return [(tile[0] + dx, tile[1] + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


class Terrain:
    def __init__(self, chart: Map) -> None:
        self.rows = chart.rows.split()
        self.symbols = {(x, y): symbol for y, row in enumerate(self.rows) for x, symbol in enumerate(row)}
        self.walkable = frozenset(self.tiles(chart.walkable))
        self._steps_to: dict[tuple[Tile, bool], dict[Tile, int]] = {}

    def tiles(self, symbols: str) -> list[Tile]:
        return [tile for tile, symbol in self.symbols.items() if symbol in symbols]

    def path(self, start: Tile, goal: Tile, *, beside: bool) -> list[Tile]:
        """A shortest way onto the goal, or to within reach of it, as its ends and corners. Empty if there is none."""
        if (goal, beside) not in self._steps_to:
            self._steps_to[goal, beside] = self._flood(around(goal) if beside else [goal])
        left = self._steps_to[goal, beside]
        if start not in left:
            return []
        corners, (x, y) = [start], start
        while left[x, y]:
            dx, dy = next(step for step in STEPS if left.get((x + step[0], y + step[1])) == left[x, y] - 1)
            while left.get((x + dx, y + dy)) == left[x, y] - 1:
                x, y = x + dx, y + dy
            corners.append((x, y))
        return corners

    def _flood(self, goals: list[Tile]) -> dict[Tile, int]:
        left = {goal: 0 for goal in goals if goal in self.walkable}
        edge = deque(left)
        while edge:
            x, y = edge.popleft()
            for dx, dy in STEPS:
                tile = (x + dx, y + dy)
                if tile in self.walkable and tile not in left:
                    left[tile] = left[x, y] + 1
                    edge.append(tile)
        return left
