"""Lanes on a Dask cluster. Packs and prompts go out with the trials, and the runs come home with the results."""

import asyncio
import secrets
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from hireling.api import choices
from hireling.errors import HirelingError, UsageError
from hireling.evaluation.cells import ROLES, sources_of
from hireling.evaluation.luggage import Files, Rows, pack_files, pack_run, unpack_files, unpack_run
from hireling.evaluation.measures import Measures
from hireling.evaluation.trial import Admit, Lane, Trial, play_trial
from hireling.options import Options
from hireling.runtime.journal import Journal

try:
    import distributed
except ImportError:
    raise UsageError("--scheduler needs Dask. Install it with: pip install 'hireling[cluster]'") from None

dask: Any = distributed  # it has hardly any types
PATIENCE = 15  # seconds, for the scheduler and then for its first worker
LONGEST_WAIT = 600  # seconds, for leave to call a model; the suite may have been killed


class ClusterLane:
    def __init__(self, client: Any, files_of: Callable[[Path], Files]) -> None:
        self._client, self._files_of = client, files_of

    async def __call__(self, trial: Trial, admit: Admit) -> Measures:
        places = _places(trial.options)
        files = {key: self._files_of(path) for key, (_, path) in places.items()}
        asks, answers = [await dask.Queue(f"{trial.name}-{end}", self._client) for end in ("asks", "answers")]

        async def answer() -> None:
            while True:
                token, cost = await asks.get()
                await answers.put([token, await admit(cost)])

        answering = asyncio.create_task(answer())
        future = self._client.submit(_play_abroad, _Parcel(trial, places, files), key=trial.name)
        try:
            measures, rows = await future
        except dask.KilledWorker:
            return Measures(status="error", reason="it took down each worker that it was given to")
        except ImportError as error:
            raise UsageError(f"A worker cannot play trials ({error}). Install the same Hireling there.") from error
        finally:
            answering.cancel()
            future.release()
            asks.close()
            answers.close()
        if rows:
            with Journal.open() as journal:
                unpack_run(journal, rows, **{key: f"{prefix}{path}" for key, (prefix, path) in places.items()})
        assert isinstance(measures, Measures)
        return measures


@asynccontextmanager
async def cluster_lanes(address: str) -> AsyncIterator[list[Lane]]:
    """One lane for each thread that the workers have now."""
    try:
        client = await dask.Client(address, asynchronous=True, set_as_default=False, timeout=PATIENCE)
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address} ({error}). Check its address.") from error
    async with client:
        try:
            await client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise UsageError(f"The scheduler has no workers. Start one with `dask worker {address}`.") from None
        try:
            yield [ClusterLane(client, cache(pack_files))] * sum((await client.nthreads()).values())
        except (OSError, dask.client.FutureCancelledError, dask.client.ClosedClientError) as error:
            kept = "The finished trials are kept, and the same command goes on"
            raise HirelingError(f"The cluster at {address} was lost ({type(error).__name__}). {kept}.") from error


class _Parcel:
    """No dataclass, as Dask would look into one for tasks."""

    def __init__(self, trial: Trial, places: dict[str, tuple[str, Path]], files: dict[str, Files]) -> None:
        self.trial, self.places, self.files = trial, places, files


def _places(options: Options) -> dict[str, tuple[str, Path]]:
    """The options that name something on this disk, each with the text before its path."""
    places = {"prompts": ("", options.prompts)} if options.prompts else {}
    if (game := Path(options.game)).is_absolute():
        places["game"] = "", game if game.is_dir() else game.parent
    for role in ROLES:
        if (spec := getattr(options, role) or "").startswith("replay:") and spec.endswith(".jsonl"):
            places[role] = "replay:", Path(spec.removeprefix("replay:"))
    return places


def _play_abroad(parcel: _Parcel) -> tuple[Measures, Rows | None]:
    with tempfile.TemporaryDirectory(prefix="hireling-") as folder:
        moved: dict[str, str] = {}
        for key, (prefix, path) in parcel.places.items():
            unpack_files(parcel.files[key], Path(folder, key))
            moved[key] = f"{prefix}{Path(folder, key, path.name)}"
        options = Options.model_validate(dict(parcel.trial.options) | moved)
        if sources_of(options, choices.choose_pack(options)) != parcel.trial.sources:
            reason = "the worker has another version of Hireling or of the game's pack; install the same one there"
            return Measures(status="error", reason=reason), None
        measures = asyncio.run(play_trial(replace(parcel.trial, options=options), _admit_from_home(parcel.trial.name)))
    with Journal.open() as journal:
        return measures, pack_run(journal, measures.run_id) if measures.run_id else None


def _admit_from_home(attempt: str) -> Admit:
    client, asking = dask.get_client(), threading.Lock()

    @cache
    def queues() -> list[Any]:
        return [dask.Queue(f"{attempt}-{end}", client) for end in ("asks", "answers")]

    def ask(cost: float) -> str | None:
        with asking:
            (asks, answers), token = queues(), secrets.token_hex(4)
            asks.put([token, cost])
            while True:  # an answer may have been meant for a worker that died
                try:
                    answered, refusal = answers.get(timeout=LONGEST_WAIT)
                except TimeoutError:
                    raise HirelingError("The suite no longer answers.") from None
                if answered == token:
                    return refusal and str(refusal)

    return lambda cost: asyncio.to_thread(ask, cost)
