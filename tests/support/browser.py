"""Chromium for tests, benchmarks and pictures, and a console in a process of its own."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    path = shutil.which("chromium")
    if not path:
        raise RuntimeError("There is no `chromium` on PATH. Install it, as with `apt-get install chromium`.")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=FLAGS) as browser:
        yield browser


@contextmanager
def console(*flags):
    """Gives the link that `hireling serve` prints."""
    command = [sys.executable, "-m", "hireling", "serve", "--no-browser", *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
