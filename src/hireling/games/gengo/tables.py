"""The files in `data/`, each read once, on first use."""

import csv
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

DATA = Path(__file__).parent / "data"
DIMENSIONS = 64

Vector = NDArray[np.float64]


class Item(BaseModel):
    price: int
    label: str
    satiety: int = 0
    stock: int | None = None


class Theme(BaseModel):
    ja: str
    en: str
    kanji: str


class Rules(BaseModel):
    start_money: int
    start_satiety: int
    max_satiety: int
    guess_satiety: int
    day_satiety: int
    first_allowance: int
    allowance_drop: int
    answers_a_day: int
    prize: int
    base_strokes: int
    max_strokes: int
    lamp_thresholds: list[float]
    items: dict[str, Item]
    themes: list[Theme]


class Kanji(NamedTuple):
    strokes: int
    joyo: bool
    readings: list[str]


def _rows(name: str) -> list[list[str]]:
    return list(csv.reader((DATA / name).read_text("utf-8").splitlines()[1:], delimiter="\t"))


@cache
def rules() -> Rules:
    return Rules.model_validate(tomllib.loads((DATA / "rules.toml").read_text("utf-8")))


@cache
def dictionary() -> dict[str, Kanji]:
    return {kanji: Kanji(int(strokes), joyo == "1", on.split()) for kanji, strokes, joyo, on in _rows("kanji.tsv")}


@cache
def past_eras() -> dict[str, list[str]]:
    """Each era's name, with its readings."""
    return {name: readings.split() for name, _, readings in _rows("eras.tsv")}


@cache
def era_kanji() -> dict[str, str]:
    """Each kanji of the past eras, with the reading that it most often had in them."""
    heard: dict[str, Counter[str]] = {kanji: Counter() for name in past_eras() for kanji in name}
    for name, readings in past_eras().items():
        for reading in readings:
            heard[name[0]].update(on for on in dictionary()[name[0]].readings if reading.startswith(on))
            heard[name[-1]].update(on for on in dictionary()[name[-1]].readings if reading.endswith(on))
    return {kanji: max(dictionary()[kanji].readings, key=counts.__getitem__) for kanji, counts in heard.items()}


def vector(kanji: str) -> Vector:
    """A kanji's meaning, at length 1. One that is neither joyo nor from a past era is like no other."""
    return _vectors().get(kanji, np.zeros(DIMENSIONS))


@cache
def _vectors() -> dict[str, Vector]:
    rows = np.fromfile(DATA / "vectors.int8", np.int8).reshape(-1, DIMENSIONS).astype(np.float64)
    return dict(zip(dictionary(), rows / np.linalg.norm(rows, axis=1, keepdims=True), strict=False))
