"""Puts OCR's lines back into rows and columns, and writes them out as a text that a reader can follow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pretrained.ocr import Line

SAME_ROW = 0.55  # of a line's height


@dataclass(frozen=True)
class Cell:
    line: Line
    row: int
    start: int  # in the page's text
    left: str  # its neighbours' words
    right: str
    above: str
    below: str


def rows_of(lines: Sequence[Line]) -> list[list[Line]]:
    """From the top down, each from the left. The long lines tell how far the page is turned."""
    slope = float(np.median([line.slope for line in sorted(lines, key=_width)[len(lines) // 2 :]])) if lines else 0

    def level(line: Line) -> float:
        left, top, right, bottom = line.box
        return (top + bottom - slope * (left + right)) / 2

    rows: list[list[Line]] = []
    for line in sorted(lines, key=level):
        if not rows or level(line) - level(rows[-1][0]) > SAME_ROW * max(line.height, rows[-1][0].height):
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.box[0]) for row in rows]


def laid_out(lines: Sequence[Line]) -> tuple[str, list[Cell]]:
    """The page's text and its cells. A row of labels is not written out: each goes before its own value."""
    rows, text, cells = rows_of(lines), "", []
    labels = _label_rows(rows)
    for number, row in enumerate(rows):
        over, under = rows[number - 1] if number else [], rows[number + 1] if rows[number + 1 :] else []
        for at, line in enumerate(row if number not in labels.values() else ()):
            label = rows[labels[number]][at].text if number in labels else ""
            text += f"{label}: " * bool(label)
            left, right = (" ".join(each.text for each in side) for side in (row[:at], row[at + 1 :]))
            above, below = ("", "") if label else (_facing(line, over), _facing(line, under))
            cells.append(Cell(line, number, len(text), label or left, "" if label else right, above, below))
            text += line.text + (". " if not right else ": " if at == 0 and not label else ", ")
    return text, cells


def _label_rows(rows: Sequence[Sequence[Line]]) -> dict[int, int]:
    """For rows of values, the row of their labels: under them where they would have none, and else over them."""
    digits = [[bool(re.search(r"\d", line.text)) for line in row] for row in rows]
    labels: dict[int, int] = {}
    for number, row in enumerate(rows):
        if len(row) < 2 or number in labels or any(digits[number]):
            continue
        if number and number - 1 not in labels and digits[number - 1] == [True] * len(row):
            labels[number - 1] = number
        elif rows[number + 1 :] and len(under := digits[number + 1]) == len(row):
            labels |= {number + 1: number} if under[0] or len(row) > 2 else {}
    return labels


def _facing(line: Line, row: Sequence[Line]) -> str:
    def apart(other: Line) -> float:
        return max(line.box[0], other.box[0]) - min(line.box[2], other.box[2])

    return min(row, key=apart).text if row else ""


def _width(line: Line) -> float:
    return line.box[2] - line.box[0]
