"""The manual's examples run, its commands parse, and its links lead somewhere."""

import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import pytest

from hireling.cli import Parser

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def follow(page, folder):
    """Save each block that names a file, and run each command, which must print what the page says."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LAKE_PORT": str(port),
    }
    commands = 0
    with ExitStack() as stack:
        for language, text in blocks(page):
            if name := re.match(r"# (\S+\.\w+)\n", text):
                (folder / name[1]).parent.mkdir(parents=True, exist_ok=True)
                (folder / name[1]).write_text(text)
            for command, expected in re.findall(r"^\$ (.*)\n(.*)", text, re.MULTILINE) if language == "console" else ():
                words = shlex.split(command.removesuffix("&"))
                process = stack.enter_context(subprocess.Popen(words, cwd=folder, env=env, stdout=-1, text=True))
                stack.callback(process.kill)
                printed = process.stdout.readline() if command.endswith("&") else process.communicate()[0]
                assert expected in printed
                assert not process.returncode
                commands += 1
    return commands


def test_the_tutorial(tmp_path):
    assert follow("docs/tutorial.md", tmp_path) == 5
    assert sum(len((tmp_path / "pond" / name).read_text().splitlines()) for name in ("server.py", "pack.toml")) < 100


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page):
    examples = [text for language, text in blocks(page) if language == "python"]
    assert examples
    for example in examples:
        exec(example, {"__name__": "example"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_resolve(page):
    text = page.read_text().replace("\\\n", " ")
    for line in re.findall(r"^(?: {4}|\$ )?hireling ([a-z]+ .*)$", text, re.MULTILINE):
        name, *words = shlex.split(re.split(r" [&|>]", line)[0], comments=True)
        if not {"[", "..."} & {*line, *words} and not any(word in ("N", "ACTION") for word in words):
            parser = Parser()
            import_module(f"hireling.cli.{name}").arguments(parser)
            parser.parse(words)
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
