"""A library's skills as .py files, one to a file, each with the helpers that it uses."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from hireling.errors import UsageError
from hireling.runtime import tables
from hireling.skills.drafts import Unfit, read_skills
from hireling.skills.functions import Function
from hireling.skills.library import Entry
from hireling.skills.review import traps


def write_files(entries: Iterable[Entry], folder: Path) -> list[Path]:
    """No file is written if one would replace another text."""
    texts = {folder / f"{entry.name}.py": f"{entry.source}\n" for entry in entries}
    for path, text in texts.items():
        if path.exists() and tables.read_text(path) != text:
            raise UsageError(f"{path} exists, and differs from the skill. Move it, or choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in texts.items():
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from None
    return list(texts)


def read_files(paths: Sequence[Path]) -> dict[str, Function]:
    """The skills in these files, and in the .py files of these folders. None of their code runs."""
    found: dict[str, Function] = {}
    for file in [file for path in paths for file in (sorted(path.glob("[!.]*.py")) if path.is_dir() else [path])]:
        try:
            source, skills = read_skills(tables.read_text(file))
        except Unfit as fault:
            raise UsageError(f"{file}: {fault}") from None
        for line, message in traps(source):
            raise UsageError(f"{file}:{line}: {message}")
        for name, skill in skills.items():
            if found.setdefault(name, skill).source != skill.source:
                raise UsageError(f"{file}: another of these files has a different {name}. Rename one of them.")
    if not found:
        raise UsageError("There is no skill there. A skill is `def name(bot: Bot, ...)` with a docstring.")
    return found
