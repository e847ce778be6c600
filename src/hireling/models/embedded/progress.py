"""Progress on standard error: a bar on a free terminal, and else a line at each quarter."""

import atexit
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done so far."""
    # A live view replaces sys.stderr. It makes room for lines, but would fight a second bar.
    if sys.stderr.isatty() and sys.stderr is sys.__stderr__:
        with Progress(console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False) as bar:
            atexit.register(bar.stop)  # gives the cursor back if Ctrl-C abandons this thread
            task = bar.add_task(label, total=1)
            yield lambda share: bar.update(task, completed=share)
        return
    shown = -1

    def report(share: float) -> None:
        nonlocal shown
        if (quarter := int(share * 4)) > shown:
            shown = quarter
            print(f"{label}: {quarter * 25}%", file=sys.stderr, flush=True)

    report(0)
    yield report
