"""The default model's file: downloaded, checked and converted once."""

import asyncio
import hashlib
import os
import shutil
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import httpx2
from filelock import FileLock, Timeout

from hireling.errors import ModelError
from hireling.home import cache_dir
lazy from hireling.models.embedded.convert import convert
lazy from hireling.models.embedded.progress import progress

TRIES = 4
"""For each file. A try that brings new bytes does not count."""


@dataclass(frozen=True)
class Source:
    name: str
    repository: str
    revision: str
    sha256: dict[str, str]
    size: int


DEFAULT = Source(
    "smollm2-1.7b-instruct-q4_0",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "31b70e2e869a7173562077fd711b654946d38674",
    {
        "config.json": "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
        "tokenizer.json": "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
        "tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
        "model.safetensors": "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
    },
    3_424_887_180,
)


def fetch(source: Source = DEFAULT) -> Path:
    """The model's GGUF file. It appears only when whole, and an interrupted download goes on where it stopped."""
    file = cache_dir().absolute() / f"{source.name}.gguf"
    if file.exists():
        return file
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(file.with_suffix(".lock"))
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another run to fetch the embedded model.", file=sys.stderr)
            held = lock.acquire()
        with held:
            if not file.exists():
                _build(source, file)
    except OSError as error:
        mend = "Make room there, or name another folder in HIRELING_CACHE."
        raise ModelError(f"Cannot keep the embedded model in {file.parent}: {error}. {mend}") from error
    return file


async def fetch_in_background() -> Path:
    """On a daemon thread, which unlike those of `asyncio.to_thread` does not hold up Ctrl-C."""
    result: Future[Path] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(fetch())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)


def _build(source: Source, file: Path) -> None:
    parts = file.with_suffix(".parts")
    parts.mkdir(exist_ok=True)
    draft = parts / "draft.gguf"
    draft.unlink(missing_ok=True)

    def downloaded() -> int:
        return sum(part.stat().st_size for part in parts.iterdir())

    needed = source.size * 1.35 - downloaded()  # the converted file is under a third of the download
    if shutil.disk_usage(parts).free < needed:
        raise OSError(f"{needed / 1e9:.1f} GB must be free")
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    with progress(f"Downloading the model ({source.size / 1e9:.1f} GB, once)") as report:
        for name, sha256 in source.sha256.items():
            url = f"{hub}/{source.repository}/resolve/{source.revision}/{name}"
            _download(url, parts / name, sha256, lambda: report(downloaded() / source.size))
    with progress("Converting it to 4 bits") as report:
        convert(parts, draft, report)
    draft.replace(file)
    shutil.rmtree(parts)


def _download(url: str, part: Path, sha256: str, tick: Callable[[], None]) -> None:
    part.touch()
    failures, cause, longest = 0, "", part.stat().st_size
    while _sha256(part) != sha256:
        if failures == TRIES:
            mend = "Run this again to go on from there, or choose another model with --model."
            raise ModelError(f"Cannot download the embedded model from {httpx2.URL(url).host}: {cause}. {mend}")
        try:
            _append(url, part, tick)
            if _sha256(part) == sha256:
                return
            part.write_bytes(b"")
            cause = f"{part.name} arrived with the wrong checksum"
        except httpx2.HTTPError as error:
            cause = str(error) or type(error).__name__
        failures += part.stat().st_size <= longest
        longest = max(longest, part.stat().st_size)


def _append(url: str, part: Path, tick: Callable[[], None]) -> None:
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise httpx2.HTTPError("HF_HUB_OFFLINE is set")
    headers = {"Range": f"bytes={part.stat().st_size}-", "Accept-Encoding": "identity"}
    timeout = httpx2.Timeout(float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 60), connect=10)
    with httpx2.stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as response:
        if response.status_code == httpx2.codes.RANGE_NOT_SATISFIABLE:
            return
        if not response.is_success:
            raise httpx2.HTTPError(f"HTTP {response.status_code}")
        with part.open("ab" if response.status_code == httpx2.codes.PARTIAL_CONTENT else "wb", buffering=0) as file:
            for number, chunk in enumerate(response.iter_bytes()):
                file.write(chunk)
                if number % 64 == 0:
                    tick()
    tick()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
