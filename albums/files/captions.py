"""Tells what a person wrote from what a camera, a program or a file system filled in."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from albums.files.named_dates import MONTHS
from pretrained.text.words import fold

MAX_TEXT = 4000  # characters of one caption or keyword

MAKERS = (
    "agfa|benq|canon|casio|dji|fujifilm|gopro|hp|huawei|jenoptik|kodak|konica|leica|lg|medion|minolta|nikon|"
    "olympus|panasonic|pentax|praktica|ricoh|rollei|samsung|sanyo|sony|traveler|vivitar|xiaomi"
)
_PROGRAMS = (
    r"gimp|vsco\w*|snapseed|photoshop|adobe|lightroom|picasa|instagram|hipstamatic|picsart|canva|imagemagick|"
    r"irfanview|acd\w*|paint net|polarr|pixlr|inkscape|darktable|rawtherapee|ffmpeg|gopro|dji|i ?phone|ipad|android"
)
# Of Huawei's phones. Editors and Takeout copy them into other fields.
_MODES = "cof|dav|sdr|[rj]?hdr|mde|rbt|rpt|bty|bt[fr]|bs[th]|ptr|nor|fbt|fpt|qrf|edf|ozedf|oznor|smacap|cuva|vivi"
_WORDS_AS_MODES = ("smart", "soft", "burst", "dig")  # captions, in another maker's photo
_NOTES_ITS_MODE = re.compile(r"huawei|honor|motorola|oppo|oneplus|realme", re.IGNORECASE)
# Each must match the whole folded text.
_BOILERPLATE = re.compile(
    "|".join(
        [
            rf"({MAKERS})( (?>{MAKERS}|digital|still|camera|dsc|csc|pictures?|techwin|ltd|co|[a-z]*\d\w*))+",
            r"(\w+ ){0,2}digital (still )?camera|digital (image|photo|still)",
            r"dcf \d \d|exif jpeg\w*( \w+)?|vluu .*|digimax .*",
            rf"(processed|created|made|edited|generated|converted|taken|shot|saved) (with|by|in|on|using) "
            rf"(the )?({_PROGRAMS})( \w+){{0,5}}",
            r"(processed|created|generated|encoded|compressed|optimi[sz]ed) (with|using) \w+( \d+)*",
            r"creator gd jpeg.*|lead technologies.*|file written by .*|intel r jpeg.*|lavc\d.*|apple ?mark",
            r"(binary|ascii|unicode|user|jpeg) ?comments?|charset \w+( binary comment)?",
            r"default|untitled( \d+)?|no title|none|null|unknown|description|caption|title|image|picture|photo|camera",
            r"screen ?shot|my beautiful picture|smart capture|dcim.*|oplus \d+|mediatek.*|maker ?\w* date .*",
            rf"({_MODES})( ?({_MODES}|soft|pl|bright|hdrb|wo|co|mb)){{0,2}}|hello ?moto",
            r"(img|dsc[nf]?|mg|pict|pxl|mvimg|imgp|cimg|sam|gopr|dji|scan|image|photo|p) ?e?\d[\d ]*",
            r"(?=.*\d)[0-9a-f ]{24,}",
        ]
    )
)
_MACHINE_TEXT = re.compile(
    r"\S+\.(jpe?g|png|hei[cf]|tiff?|dng|cr[23]|nef|arw|raw)"  # a file's name
    r"|[{<].*[}>]"  # JSON or XML
    r"|(\w+ ?(= ?|: ?(?=[-\d]))[^\s;,]+[;,\s]+){3}.*"  # a list of settings
    r"|ImageJ=.*|(\S+ ?[:=] ?\S*;\s*){2}.*",
    re.IGNORECASE,
)
_FILING_WORDS = {*MONTHS, *(month[:3] for month in MONTHS)} | set(
    "album albums all and android backup backups camera copy dcim desktop documents download downloads "  # noqa: SIM905
    "edited edits export exported exports files folder from google heic icloud image images img imgs import "
    "imported imports iphone jpeg jpg library masters media misc my new of original originals phone photo photos "
    "pics picture pictures raw roll saved sent takeout temp tmp unsorted untitled uploads whatsapp".split()
)
_PHOTOS = unicodedata.normalize(
    "NFKD",
    r"(fot[ok]\w*|photos?|bilder|billeder|kuvat|zdjecia|anh|фото\w*|снимки|φωτο\w*|\w*صور|תמונות|写真|フォト|[相照]片|사진)",
)
_FROM = (
    "(from|von|aus|fran?|del?|d[oia]|din|dari|tahun|uit|van|iz|ze?|od|r|roku|vuodelta|tu|nam|за|от|του|απο|من|عام|משנת)"
)
# What downloads come in: Takeout's "Photos from 2019" and "Google Photos" in the user's language, and the archive.
_PACKAGING = re.compile(
    rf"{_PHOTOS}( {_FROM})* \d{{4}}( (г|года|р|року|r))?|\d{{4}} ?([^\sa-z]*|yil\w*|m) ?{_PHOTOS}|google {_PHOTOS}"
    r"|(takeout|facebook|instagram) .*\d{4} ?\d\d ?\d\d.*|posts|icloud \D+ \d+ \D+ \d+( \d+)?"
)


def tidy(text: str) -> str:
    """Composed accents, single spaces and no control characters. A NUL ends the text, as it does in EXIF."""
    text = unicodedata.normalize("NFC", text.split("\0")[0][:MAX_TEXT])
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]", " ", text).split())


def distinct(texts: Iterable[str]) -> list[str]:
    """Tidied, without repeats, and without the "????" that an old format makes of letters that it lacks."""
    first: dict[str, str] = {}
    for text in map(tidy, texts):
        if text.strip("? "):
            first.setdefault(text.casefold(), text)
    return list(first.values())


def written_by_people(captions: Iterable[str], equipment: Iterable[str] = ()) -> list[str]:
    """Without boilerplate. `equipment` is the file's own make, model, software and owner, which cameras repeat."""
    own = {f"{name}{ending}" for name in map(fold, equipment) for ending in ("", " image", " camera") if name}
    if any(map(_NOTES_ITS_MODE.match, own)):
        own.update(_WORDS_AS_MODES)
    return [
        caption
        for caption in distinct(captions)
        if any(unicodedata.category(char) in ("Lu", "Ll", "Lo", "So") for char in caption.replace("\ufffd", ""))
        and not (fold(caption) in own or _BOILERPLATE.fullmatch(fold(caption)[:200]))
        and not _MACHINE_TEXT.fullmatch(caption)
    ]


def is_mode(description: str, make: str) -> bool:
    """Whether EXIF's description is a phone's note of its mode. Each model has new ones, so the shape decides.

    A program in which a person writes such a word puts it into XMP or IPTC too.
    """
    word = tidy(description)
    is_code = bool(re.fullmatch(r"\w+", word, re.ASCII)) and not word.istitle()
    return is_code and bool(_NOTES_ITS_MODE.match(make))


def album_title(folders: Sequence[str]) -> str:
    """The innermost of the folder names that says more than a date, a number or how files are kept."""
    for name in map(tidy, reversed(folders)):
        if _PACKAGING.fullmatch(fold(name)):
            continue
        words = re.findall(r"[^\W\d]+", re.sub(r"^\d{3}[a-z\d ]{2,5}$", "", fold(name)))  # 100CANON
        if any(word not in _FILING_WORDS and (len(word) > 1 or not word.isascii()) for word in words):
            return name
    return ""
