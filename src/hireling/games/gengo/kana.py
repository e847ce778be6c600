"""Readings, and where their kana lie on the gojuon table."""

import unicodedata

# The table as it hangs in a classroom: あ at the top right, and columns running leftwards.
_TABLE = """
あいうえお かきくけこ さしすせそ たちつてと なにぬねの はひふへほ
まみむめも や・ゆ・よ らりるれろ わゐ・ゑを ん
"""
COLUMNS = _TABLE.split()
_CELLS = {kana: (column, row) for column, line in enumerate(COLUMNS) for row, kana in enumerate(line)}
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_FULL_SIZE = str.maketrans("ぁぃぅぇぉっゃゅょゎゕゖ", "あいうえおつやゆよわかけ")


def to_hiragana(reading: str) -> str:
    """A reading in hiragana or katakana, at any width, as hiragana."""
    return unicodedata.normalize("NFKC", reading).translate(_HIRAGANA)


def cell(kana: str) -> tuple[int, int]:
    """The column and the row of a hiragana. Voiced and small ones share the cell of their plain form."""
    return _CELLS[unicodedata.normalize("NFD", kana)[0].translate(_FULL_SIZE)]
