"""Where Hireling keeps its files."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    """The folder of the journal and of games that store their own worlds."""
    path = Path(os.environ.get("HIRELING_HOME") or platformdirs.user_data_dir("hireling")).expanduser()
    path.mkdir(parents=True, exist_ok=True, mode=0o700)
    return path


def cache_dir() -> Path:
    """The folder of downloaded models, which can always be made again."""
    return Path(os.environ.get("HIRELING_CACHE") or platformdirs.user_cache_dir("hireling")).expanduser()


def config_file() -> Path:
    return (
        Path(os.environ.get("HIRELING_HOME") or platformdirs.user_config_dir("hireling")).expanduser() / "config.toml"
    )
