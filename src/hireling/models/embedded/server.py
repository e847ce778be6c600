"""One llama.cpp server for each model file, shared by all of a user's processes.

Whoever needs it first starts it, and it ends with that process; whoever needs it after that starts it again.
"""

import asyncio
import atexit
import hashlib
import json
import os
import secrets
import signal
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from hireling.errors import ModelError, UsageError
from hireling.home import cache_dir
from hireling.runtime.secrets import public_environment

HOST = Path(__file__).with_name("host.py")
POLL_SECONDS = 0.01
FIRST_CONTEXT = 2048
"""A context is paid for in memory and start-up time whether it is used or not, and most prompts are short."""
SETTINGS = {
    "cors_origins": "none",
    "ui": False,
    "n_threads_http": 2,
    "verbosity": 1,  # errors alone
    "warmup": False,
    "fit_params": False,
    "cache_ram_mib": 0,  # the default keeps 8 GB of old prompts
    "load_mode": 0,  # the weights are repacked for the processor, so a mapped file would count twice
}
BRIEF_SPIN = {"GOMP_SPINCOUNT": "2000"}
"""By default OpenMP's threads spin for so long at each barrier that a busy machine crawls."""

_hosts: dict[Path, subprocess.Popen[bytes]] = {}


@dataclass(frozen=True)
class Address:
    url: str
    key: str
    pid: int
    context: int


class Server:
    def __init__(self, file: Path) -> None:
        self._file = file
        self.longest = _count("HIRELING_CONTEXT", 8192)
        self.context = min(FIRST_CONTEXT, self.longest)
        stat = file.stat()
        identity = f"{file} {stat.st_size} {stat.st_mtime_ns} {self.longest} {SETTINGS} {version('xllamacpp')}"
        self.folder = cache_dir().absolute() / "servers" / hashlib.sha256(identity.encode()).hexdigest()[:16]

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Address]:
        """The running server, which nobody else uses meanwhile."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = FileLock(self.folder / "turn.lock")
        while not _take(lock):
            await asyncio.sleep(POLL_SECONDS)
        try:
            address = self._running()
            if address and address.context < self.context:
                with suppress(ProcessLookupError):
                    os.kill(address.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
                address = None
            yield address or await self._start()
        finally:
            lock.release()

    def _running(self) -> Address | None:
        """The server holds a lock while it lives, so a prompt never goes to a stranger who got its old port."""
        alive, note = FileLock(self.folder / "alive.lock"), self.folder / "address.json"
        if _take(alive):
            alive.release()
            return None
        with suppress(FileNotFoundError, ValueError):  # its parent was killed while it loaded, so it is on its way out
            return Address(**json.loads(note.read_bytes()))
        return None

    async def _start(self) -> Address:
        key, log = secrets.token_hex(16), self.folder / "server.log"
        if earlier := _hosts.pop(self.folder, None):
            _end(earlier)
        for stale in ("address.json", "loaded"):
            (self.folder / stale).unlink(missing_ok=True)
        settings = SETTINGS | {
            "file": str(self._file),
            "lock": str(self.folder / "alive.lock"),
            "threads": _count("HIRELING_THREADS", _cores()),
            "n_ctx": self.context,
            "api_keys": [key],
            "slot_save_path": f"{self.folder}{os.sep}",
        }
        with log.open("wb") as errors:
            host = subprocess.Popen(
                [sys.executable, "-P", HOST],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=BRIEF_SPIN | public_environment(),
                start_new_session=True,
            )
        assert host.stdin and host.stdout
        _hosts[self.folder] = host
        atexit.register(_end, host)
        try:
            host.stdin.write(json.dumps(settings).encode() + b"\n")
            url = (await asyncio.to_thread(host.stdout.readline)).decode().strip()
        except BaseException:
            _end(host)
            raise
        if not url.startswith("http"):
            _end(host)
            cause = log.read_text(encoding="utf-8", errors="replace").partition("\n")[0] or "it was ended"
            raise ModelError(f"llama.cpp cannot load {self._file} ({cause}). Replace the file, or see {log}.")
        address = Address(url, key, host.pid, self.context)
        (self.folder / "address.json").write_text(json.dumps(asdict(address)), encoding="utf-8")
        return address


def _take(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True


def _end(host: subprocess.Popen[bytes]) -> None:
    with host:
        host.kill()


def _cores() -> int:
    """Beyond a few threads, a small model waits on memory; and half of a large count are mostly not real cores."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count, max(4, count // 2), 8)


def _count(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or int(text) == 0:
        raise UsageError(f"{variable} is {text!r}. Set it to a whole number, such as {default}.")
    return int(text)
