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
    """The page's text and its cells. Under a row of column heads, each value is written after its own head."""
    rows, text, cells = rows_of(lines), "", []
    for number, row in enumerate(rows):
        over, under = rows[number - 1] if number else [], rows[number + 1] if rows[number + 1 :] else []
        for at, line in enumerate(row):
            above, below = _facing(line, over), _facing(line, under)
            has_head = _are_heads(over, row)
            text += f"{above}: " * has_head
            left, right = (" ".join(each.text for each in side) for side in (row[:at], row[at + 1 :]))
            cells.append(Cell(line, number, len(text), above if has_head else left, right, above, below))
            text += line.text + (". " if not right else ": " if at == 0 and not has_head else ", ")
    return text, cells


def _are_heads(over: Sequence[Line], row: Sequence[Line]) -> bool:
    has_digits = [[bool(re.search(r"\d", line.text)) for line in each] for each in (over, row)]
    return len(over) == len(row) > 1 and not any(has_digits[0]) and (has_digits[1][0] or len(row) > 2)


def _facing(line: Line, row: Sequence[Line]) -> str:
    def apart(other: Line) -> float:
        return max(line.box[0], other.box[0]) - min(line.box[2], other.box[2])

    return min(row, key=apart).text if row else ""


def _width(line: Line) -> float:
    return line.box[2] - line.box[0]
