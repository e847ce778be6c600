"""Saves a run as an animated GIF, from the pictures of the host tool `frame`."""

import asyncio
import base64
import io
import math
from pathlib import Path

lazy from PIL import Image
lazy from PIL.GifImagePlugin import getdata, getheader
lazy from PIL.Image import DecompressionBombError

from hireling.errors import GameError, HirelingError, UsageError
from hireling.runtime.game import Game
from hireling.runtime.log import Log
from hireling.runtime.observer import View

FRAME_SECONDS = 0.1
LAST_FRAME_SECONDS = 2.0
LARGEST_PICTURE = (640, 640)
LARGEST_FILM = 24 * 2**20  # bytes, in memory and on disk
PATIENCE = 5.0  # seconds, for one picture


def check_film(path: Path, game: Game) -> None:
    """Refuse now what would otherwise fail only when the run is over."""
    if not game.offers("frame"):
        raise UsageError("--gif needs a game that draws pictures, with the host tool frame named in its pack.")
    try:
        is_new = not path.exists()
        path.open("ab").close()
        if is_new:
            path.unlink()
    except OSError as error:
        raise UsageError(f"--gif cannot write {path}: {error.strerror}. Choose another file.") from None


class Film:
    """Plays at the pack's speed. Each time that it outgrows its limit, it drops every other picture and so speeds up.

    Whatever goes wrong with it is a note in the journal, and the run goes on.
    """

    def __init__(self, path: Path, game: Game, log: Log) -> None:
        self._path, self._game, self._log = path, game, log
        self._interval = FRAME_SECONDS * game.pack.time.speed
        self._shot_at = -math.inf
        self._last: Image.Image | None = None
        self._frames: list[bytes] = []
        """Encoded, each with its own palette. Pillow's own writer would keep them all as pixels."""
        self._bytes = 0

    async def watch(self, view: View) -> None:
        if round(view.time - self._shot_at, 6) >= self._interval:
            self._shot_at = view.time
            await self._shoot()

    async def save(self) -> None:
        if self._shot_at < math.inf:
            await self._shoot()
        if self._last is None:
            return
        header, _ = getheader(self._last.copy(), info={"loop": 0})
        try:
            with self._path.open("wb") as file:
                file.writelines([*header, *self._frames, _encoded(self._last, LAST_FRAME_SECONDS), b";"])
        except OSError as error:
            self._log.add("note", text=f"The film could not be written to {self._path}: {error.strerror}.")
        else:
            self._log.add("note", text=f"The film is in {self._path}.")

    async def _shoot(self) -> None:
        try:
            picture = await self._picture()
        except (HirelingError, OSError, ValueError, DecompressionBombError) as error:
            self._shot_at = math.inf
            self._log.add("note", text=f"The film ends here, for want of a picture: {str(error) or 'none came'}")
            return
        if self._last is not None and picture != self._last:
            self._keep(_encoded(self._last, FRAME_SECONDS))
        self._last = picture

    async def _picture(self) -> Image.Image:
        reply = await asyncio.wait_for(self._game.host("frame"), PATIENCE)
        if not reply.pictures:
            raise GameError("the game's frame holds no image")
        picture = Image.open(io.BytesIO(base64.b64decode(reply.pictures[0].data))).convert("RGB")
        picture.thumbnail(LARGEST_PICTURE)
        return picture.resize((self._last or picture).size).quantize(method=Image.Quantize.FASTOCTREE)

    def _keep(self, frame: bytes) -> None:
        self._frames.append(frame)
        self._bytes += len(frame)
        while self._bytes > LARGEST_FILM:
            self._frames = self._frames[::2]
            self._bytes = sum(map(len, self._frames))
            self._interval *= 2


def _encoded(picture: Image.Image, seconds: float) -> bytes:
    parts = getdata(picture, duration=1000 * seconds, include_color_table=True)
    frame = b"".join(parts)
    parts.clear()  # Pillow's list lives on until the next garbage collection
    return frame
