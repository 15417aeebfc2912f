"""Apple's export of iCloud Photos. It comes in parts, whose folders of photos each have their own Photo Details.csv.

One part has a CSV file for each album. Those list only names, which a camera gives out again and again.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from albums.files import dates
from albums.files.captions import distinct
from albums.files.metadata import Reading, read_photo
from albums.files.named_dates import MONTHS
from albums.files.tags import Tags
from albums.files.versions import unedited
from albums.indexing.catalogues import Catalogue, content_of, key_of
from albums.store.apple_catalogue import CatalogueError

NEAR = timedelta(days=30)  # a namesake is an album's if it alone was taken so near the album's other photos
_DETAILS = re.compile(r"photo details.*\.csv", re.IGNORECASE)
_PART = re.compile(r"(icloud\D+)\d+(\D+\d+)", re.IGNORECASE)  # "iCloud Photos Part 1 of 6", "iCloud-bilder Del 1 av 6"
_TIME = re.compile(r"(?:\w+,? )?(\w+) (\d\d?), ?(\d{4}),? (\d\d?):(\d\d)\s?([AP]M)? (\w+)", re.IGNORECASE)
_HEADER = re.compile(r'img.?name"? *([,;\t])?', re.IGNORECASE)
_FLAGS = ("hidden", "deleted", "favorite")


@dataclass(frozen=True)
class Row:
    taken: str | None = None
    is_hidden: bool = False
    is_deleted: bool = False
    is_favourite: bool = False


@dataclass(frozen=True)
class Exported:
    row: Row
    albums: tuple[str, ...]

    def read(self, path: Path, digest: str | None, sidecars: list[Path], root: Path) -> Reading:
        listed = Tags(taken=self.row.taken, details={"favourite": self.row.is_favourite or None})
        found = read_photo(path, sidecars, root, digest, listed=listed)
        album, *others = self.albums or [found.facts.album]
        return replace(
            found, facts=replace(found.facts, album=album, keywords=distinct([*found.facts.keywords, *others]))
        )


@dataclass
class _Export:
    rows: dict[str, dict[Path, Row]]  # by name, and then by folder
    albums: dict[tuple[Path, str], list[str]]  # by folder and name
    hidden: set[str]  # the names that only the album Hidden gives
    faults: list[str]  # of its albums


def is_list(path: Path) -> bool:
    """Whether it is named like one of an export's CSV files."""
    return bool(_DETAILS.fullmatch(path.name)) or (path.suffix.lower() == ".csv" and path.parent.name == "Albums")


class Exports:
    """For one scan. Each export is read once, with all its parts."""

    def __init__(self) -> None:
        self._read: dict[tuple[Path, ...], _Export] = {}

    def catalogue_of(self, folder: Path, names: Collection[str]) -> Catalogue | None:
        """None for a folder that is no export's. Raises CatalogueError if it cannot be told what is hidden."""
        details = [folder / name for name in filter(_DETAILS.fullmatch, names)]
        is_of_a_part = names and folder.name == "Photos" and _PART.match(folder.parent.name)
        if not is_of_a_part and not any(map(_may_be_details, details)):
            return None
        if not details:
            raise CatalogueError("it lacks its Photo Details.csv. To take all its photos anyway, rename the folder")
        rows, folders = _rows_in(folder), self._in_all_parts(folder)
        if folders not in self._read:
            self._read[folders] = _read_export(folders)
        export, catalogue = self._read[folders], Catalogue()
        if folder == folders[0] and export.faults:
            catalogue.notices[str(folder / "Albums")] = "; ".join(export.faults)
        hidden = export.hidden | {name for name, row in rows.items() if row.is_hidden}
        hidden_shots = set(map(_shot, hidden))
        for name in (name for name in names if not name.lower().endswith(".csv")):
            key, path = key_of(name), str(folder / name)
            # A Live Photo's clip, an edit or a numbered namesake may have no row of its own.
            if key in hidden or (key not in rows and _shot(key) in hidden_shots):
                catalogue.hidden.add(path)
            elif not (row := rows.get(key, Row())).is_deleted:
                catalogue.entries[path] = Exported(row, tuple(export.albums.get((folder, key), ())))
        return catalogue

    def _in_all_parts(self, folder: Path) -> tuple[Path, ...]:
        folders = {folder}
        if own := _PART.match(folder.parent.name):
            with suppress(OSError):
                for part in folder.parent.parent.iterdir():
                    if (other := _PART.match(part.name)) and other.groups() == own.groups():
                        folders.add(part / folder.name)
        return tuple(sorted(folders))


def _may_be_details(file: Path) -> bool:
    """False only for a table that is plainly about something else: a damaged one may hide photos."""
    with suppress(CatalogueError):
        text = _text_of(file)
        return "," not in text or bool(_HEADER.search(text))
    return True


def _read_export(folders: Iterable[Path]) -> _Export:
    export = _Export(defaultdict(dict), defaultdict(list), set(), [])
    for folder in folders:
        with suppress(CatalogueError, OSError):  # which that folder's own scan reports
            for name, row in _rows_in(folder).items():
                export.rows[name][folder] = row
    for file in sorted(file for folder in folders for file in folder.parent.glob("Albums/*.csv")):
        if file.name.startswith("."):
            continue
        if file.stem.lower() == "hidden":
            names = _names_in(file)
            export.hidden |= {name for name in names if not any(row.is_hidden for row in export.rows[name].values())}
        elif file.stem.lower() not in ("favorites", "recently deleted"):  # the rows say that
            try:
                _add_album(export, file)
            except CatalogueError as error:
                export.faults.append(f"an album is left out: {error}")
    return export


def _add_album(export: _Export, file: Path) -> None:
    namesakes = {name: export.rows[name] for name in _names_in(file)}
    days = {_day(row) for rows in namesakes.values() if len(rows) == 1 for row in rows.values() if row.taken}
    unsure = 0
    for name, rows in namesakes.items():
        fitting = [at for at, row in rows.items() if len(rows) == 1 or _is_near(row, days)]
        if len(fitting) == 1:
            export.albums[fitting[0], name] = distinct([*export.albums[fitting[0], name], file.stem])
        elif rows:
            unsure += 1
    if unsure:
        export.faults.append(f"names in {file.name} that fit several photos, and are left out of that album: {unsure}")


def _day(row: Row) -> date:
    return date.fromisoformat((row.taken or "")[:10])


def _is_near(row: Row, days: Iterable[date]) -> bool:
    return bool(row.taken) and any(abs(_day(row) - day) <= NEAR for day in days)


def _rows_in(folder: Path) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for file in sorted(file for file in folder.iterdir() if _DETAILS.fullmatch(file.name)):
        text = _text_of(file)
        if not (found := _HEADER.search(text)):
            raise CatalogueError(f"{file.name} has no column “imgName”")
        # A spreadsheet may have saved it with a title above, and with its own separator.
        first = text.count("\n", 0, found.start()) + 1
        (_, titles), *lines = (each for each in _lines(file, text, found[1] or ",") if each[0] >= first)
        header = [re.sub(r"[\W_]", "", title.lower()) for title in titles]
        if "hidden" not in header:
            raise CatalogueError(f"{file.name} has no column “hidden”")
        for number, line in lines:
            fields = dict(zip(header, line, strict=False))
            flags = [fields.get(column, "" if column in header else "no").lower() for column in _FLAGS]
            if not {"yes", "no"}.issuperset(flags) or "imgname" not in fields:
                raise CatalogueError(f"line {number} of {file.name} does not say yes or no where it should")
            row = Row(time_of(fields.get("originalcreationdate", "")), *(flag == "yes" for flag in flags))
            if (name := key_of(fields["imgname"])) not in rows or row.is_hidden:
                rows[name] = row
    return rows


def _names_in(album: Path) -> list[str]:
    return [key_of(line[0]) for _, line in _lines(album, _text_of(album))[1:]]


def _text_of(file: Path) -> str:
    try:
        return "\n".join(content_of(file).decode("utf-8-sig").splitlines())
    except ValueError as error:
        raise CatalogueError(f"{file.name} could not be read ({error})") from error


def _lines(file: Path, text: str, separator: str = ",") -> list[tuple[int, list[str]]]:
    """Those that are not empty, with their numbers."""
    lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return [(lines.line_num, [field.strip() for field in line]) for line in lines if "".join(line).strip()]
    except csv.Error as error:
        raise CatalogueError(f"line {lines.line_num} of {file.name} could not be read ({error})") from error


def time_of(text: str) -> str | None:
    """From "Saturday March 14,2015 12:11 PM GMT". In any other zone, only the day is taken."""
    match = _TIME.fullmatch(" ".join(text.split()))
    if not match or match[1].lower() not in MONTHS:
        return None
    day = (int(match[3]), MONTHS.index(match[1].lower()) + 1, int(match[2]))
    if match[7].upper() not in ("GMT", "UTC"):
        return dates.iso(*day)
    hour = int(match[4])
    if match[6] and hour <= 12:
        hour = hour % 12 + (12 if match[6].upper() == "PM" else 0)
    taken = dates.iso(*day, hour, int(match[5]), 0)
    return taken and f"{taken}Z"


def _shot(key: str) -> str:
    return re.sub(r"(-\d| ?\(\d+\))$", "", unedited(key.rpartition(".")[0]))
