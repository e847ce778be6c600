"""The `crafter` package with Gymnasium's interface. No rule is changed."""

from typing import Any

import crafter

MAX_STEPS = 2000
FRAME_SIZE = (288, 288)


class _Engine(crafter.Env):  # type: ignore[misc]
    """Crafter's own environment, made repeatable, and spared a picture at every step."""

    def _balance_chunk(self, chunk: Any, objs: Any) -> None:
        # They come as a set, whose order, and so which creature vanishes, differs from process to process.
        super()._balance_chunk(chunk, sorted(objs, key=lambda creature: tuple(creature.pos)))

    def _obs(self) -> None:
        # The picture's night noise comes from the world's generator. Use up as many numbers, to keep the same game.
        if self._world.daylight < 0.5:
            self._world.random.uniform(size=(self._local_view._grid * (self._size // self._view)).prod())


class CrafterEnv:
    """Its observation is None: `sight.describe` reads what the player sees from `world` and `player`."""

    def reset(self, *, seed: int | None = None) -> tuple[None, dict[str, Any]]:
        self._engine = _Engine(seed=seed, length=MAX_STEPS)
        self._engine.reset()
        self._engine._sem_view = lambda: None  # a map of the whole world, made at every step, that no player may see
        self.world, self.player = self._engine._world, self._engine._player
        return None, {}

    def step(self, action: int) -> tuple[None, float, bool, bool, dict[str, Any]]:
        _, reward, done, _ = self._engine.step(action)
        dead = self.player.health <= 0
        return None, reward, dead, done and not dead, {}

    def render(self) -> Any:
        before = self.world.random.get_state()
        try:
            return self._engine.render(FRAME_SIZE)
        finally:
            self.world.random.set_state(before)
