"""Tells from its name which version of a shot a file is: the original, an edit or the RAW file."""

import re
import unicodedata

ORIGINAL, EDITED, RAW, CLIP = range(4)  # in the order in which they are shown for the shot
LONGEST_LIVE_CLIP = 6  # seconds

_EDITED_IN_MANY_LANGUAGES = (
    "edit|edited|effects|bearbeitet|modifié|editado|ha editado|editada|modificato|bewerkt|edytowane|redigeret|"
    "redigert|redigerad|muokattu|upraveno|編集済み|copy|kopie|copie"
)
_EDIT_MARK = re.compile(rf"(?:[-_ ]+\(?(?:{_EDITED_IN_MANY_LANGUAGES})\)?(?:[- ]?\d)?|~\d|_v\d)(?=(?:\(\d+\))?$)", re.I)
_APPLE_EDIT = re.compile(r"^(IMG_)E(?=\d{4}$)", re.IGNORECASE)
# A Pixel names a shot by its millisecond, and adds each file's part in it: ".MP", ".NIGHT", ".RAW-02.ORIGINAL".
_PIXEL_PARTS = re.compile(r"(?<=PXL_\d{8}_\d{9})(\.[A-Z][A-Z\d_-]*)+(?![a-z])|\.MP$")
_BEHIND_THE_COVER = re.compile(r"ORIGINAL|-0[2-9]\b")


def unedited(stem: str) -> str:
    """The name of the file that an edited copy was made from."""
    return _APPLE_EDIT.sub(r"\1", _EDIT_MARK.sub("", unicodedata.normalize("NFC", stem)))


def shared_name(stem: str, raw: bool, duration: float | None = None) -> tuple[str, int]:
    """The name that a shot's files share, and this file's version."""
    original = unedited(stem)
    version = RAW if raw else ORIGINAL if original == unicodedata.normalize("NFC", stem) else EDITED
    if parts := _PIXEL_PARTS.search(original):
        original = original.replace(parts[0], "")
        version = max(version, EDITED) if _BEHIND_THE_COVER.search(parts[0]) else version
    if duration is not None:  # only a short one can belong to a still of its name
        original, version = (
            (original, CLIP + version) if duration <= LONGEST_LIVE_CLIP else (f"{original} video", version)
        )
    return original.casefold().encode(errors="replace").decode(), version
