"""Makes the data extracts of the gengo game. Their sources and licences are in the NOTICE.md beside them.

apt-get install kanjidic-xml edict
pip install japanera sentence-transformers
python scripts/make_gengo_data.py
"""

import argparse
import gzip
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import japanera
import numpy as np
from sentence_transformers import SentenceTransformer

OUT = Path(__file__).parents[1] / "src/hireling/games/gengo/data"
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 64
LAST_JOYO_GRADE = 8
HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


class Kanji(NamedTuple):
    literal: str
    strokes: int
    joyo: bool
    readings: list[str]


def read_kanji(path: Path) -> list[Kanji]:
    """JIS X 0208, and the joyo and name kanji beyond it."""
    found = []
    with gzip.open(path) as file:
        for entry in ElementTree.parse(file).iterfind("character"):
            grade = int(entry.findtext("misc/grade", "0"))
            if grade or entry.find("codepoint/cp_value[@cp_type='jis208']") is not None:
                on = (node.text.strip("-").translate(HIRAGANA) for node in entry.iterfind(".//*[@r_type='ja_on']"))
                strokes = int(entry.findtext("misc/stroke_count"))  # Later counts are common mistakes.
                joyo = 0 < grade <= LAST_JOYO_GRADE
                found.append(Kanji(entry.findtext("literal"), strokes, joyo, list(dict.fromkeys(on))))
    return found


def read_eras(edict: Path) -> list[tuple[str, int, str]]:
    """Each era's name and first year from japanera, with its readings from EDICT, which lacks only 至徳."""
    readings = defaultdict(list)
    for name, reading in re.findall(r"^(\S+) \[(\S+)\] /.* [Ee]ra\b", edict.read_text("euc_jp"), re.MULTILINE):
        readings[name].append(reading)
    eras = [*japanera.ERA_DATA_GENERAL, *japanera.ERA_DATA_DAIKAKUJI, *japanera.ERA_DATA_JIMYOUIN]
    years = {}
    for era in sorted(eras, key=lambda era: era.since):
        if era.kanji not in (None, "不明"):  # Years that had no era, or an unknown one.
            years.setdefault(era.kanji, era.since.year)
    return [(name, year, " ".join(readings[name])) for name, year in years.items()]


def embed(literals: list[str]) -> np.ndarray:
    """One vector a kanji: centred, cut to the leading principal components, and scaled to bytes."""
    vectors = SentenceTransformer(MODEL, device="cpu").encode(literals, normalize_embeddings=True)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False).Vh[:DIMENSIONS].T
    return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def write_table(name: str, header: str, rows: Iterable[Iterable[object]]) -> None:
    lines = [header.split(), *rows]
    (OUT / name).write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), "utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dictionaries", type=Path, default=Path("/usr/share/edict"))
    folder = parser.parse_args().dictionaries
    kanji, eras = read_kanji(folder / "kanjidic2.xml.gz"), read_eras(folder / "edict")
    used = {literal for name, _, _ in eras for literal in name}

    # The kanji that have a vector come first, so that row n of the table goes with vector n.
    embedded = [entry for entry in kanji if entry.joyo or entry.literal in used]
    rest = [entry for entry in kanji if not entry.joyo and entry.literal not in used]
    rows = [(entry.literal, entry.strokes, int(entry.joyo), " ".join(entry.readings)) for entry in embedded + rest]
    write_table("kanji.tsv", "kanji strokes joyo on", rows)
    write_table("eras.tsv", "era year readings", eras)
    (OUT / "vectors.int8").write_bytes(embed([entry.literal for entry in embedded]).tobytes())
    print(f"{len(rows)} kanji, {len(embedded)} vectors, {len(eras)} eras")


if __name__ == "__main__":
    main()
