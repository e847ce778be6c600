"""A script that holds a GGUF file in llama.cpp's server for as long as its standard input stays open.

In a process of its own, the server cannot print over the terminal, swallow Ctrl-C or take a run down with it.
It reads its settings as a line of JSON and prints its address.
"""

import json
import os
import sys
import threading

import xllamacpp
from filelock import FileLock


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    alive = FileLock(settings.pop("lock"))
    alive.acquire(timeout=30)
    params = xllamacpp.CommonParams()
    params.model.path = settings.pop("file")
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings.pop("threads")
    for name, value in settings.items():
        setattr(params, name, value)
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    threading.Event().wait()


def _exit_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    main()
