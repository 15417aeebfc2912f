"""The words for what files say, as filters: cameras, settings, stars, shapes, kinds and names."""

import math
import re

from albums.files.captions import MAKERS
from albums.library import Library
from albums.photo import Condition
from assistant.plan import AnyOf, Filter, Has, Not
from pretrained.text.words import fold, with_digits

PANORAMA = 2.0  # the least ratio of its sides
VIDEOS = r"videos?|vids?|clips?|movies?|footage|films?"

_FIXED = {
    r"screen ?(shot|cap|grab)\w*": Condition("kind", "among", ("screenshot",)),
    VIDEOS: Condition("kind", "among", ("video",)),
    r"fav(ou?rite)?[sd]?|faves?|hearted|liked": Condition("favourite", "among", (1,)),
    r"starred|rated|rating": Condition("rating", "between", (1, 5)),
    r"pano(ram(a|ic))?s?": Condition("shape", "between", (PANORAMA, math.inf)),
    r"portrait|vertical|upright": Condition("shape", "between", (0, 0.98)),
    r"landscape|horizontal|wide": Condition("shape", "between", (1.02, math.inf)),
    r"square": Condition("shape", "between", (0.98, 1.02)),
    r"location|located|place": Condition("place", "between", (0, math.inf)),
    r"gps|geo ?tag\w*|coordinates": Condition("position", "between", (-90, 90)),
    r"date|dated": Condition("year", "between", ("0", "9")),
    r"caption(s|ed)?|titles?": Condition("caption", "between", ("", "\U0010ffff")),
    r"tags|tagged|keywords": Condition("keywords", "between", ("", "\U0010ffff")),
    r"album": Condition("album", "between", ("", "\U0010ffff")),
    r"jpe?gs?": Condition("suffix", "among", ("jpg", "jpeg")),
    r"raws?": Condition("suffix", "among", ("dng", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2", "pef")),
    **{f"{suffix}s?": Condition("suffix", "among", (suffix,)) for suffix in ("png", "gif", "heic", "webp")},
}
_NUMBER = r"(\d+(?:\.\d+)?)"
_MEASURES = {  # the facet, and its unit in those of the store
    rf"iso\D*{_NUMBER}|{_NUMBER}\D*iso": ("iso", 1),
    rf"{_NUMBER}[ -]?stars?|rat(?:ed|ing)\D*{_NUMBER}": ("rating", 1),
    rf"{_NUMBER} ?mm": ("focal_length", 1),
    rf"\bf ?/?{_NUMBER}": ("aperture", 1),
    rf"{_NUMBER} ?(?:m|met(?:re|er)s)\b": ("altitude", 1),
    rf"{_NUMBER} ?(?:ft|feet)\b": ("altitude", 0.3048),
    rf"{_NUMBER}[ -]?(?:s|secs?|seconds?)\b": ("duration", 1),
    rf"{_NUMBER}[ -]?min(?:ute)?s?\b": ("duration", 60),
    rf"{_NUMBER} ?(?:mp|megapixels?)\b": ("resolution", 1e6),
    rf"{_NUMBER} ?(?:mb|megabytes?)\b": ("size", 1e6),
}
_BOUNDED = re.compile(
    r"(iso|aperture|altitude|rating|focal length) (above|over|below|under|between|at \w+|\w+ than) (f/?)?\d.{0,12}"
)
_PADDING = re.compile(
    r"\b(the|my|our|an?|any|old|new|all|with|on|in|as|have|has|of|marked|orientation|mode|format|oriented|"
    r"files?|photos?|shots?|pictures?|pics?|images?|data|info|information|camera|lens|ones)\b"
)
_PHONES = "iphone|pixel|galaxy|nexus|xperia|xiaomi|redmi|huawei|oneplus|motorola|samsung|nokia|oppo|phone"
_SORTS = {"phone": _PHONES, "smartphone": _PHONES, "mobile": _PHONES, "drone": "dji|mavic|parrot|autel"}
FILE_NAME = re.compile(r"([a-z_]{1,6}[-_]?\d{3,}[\w-]*)(\.[a-z]\w{2,3})?|([\w-]+)\.(jpe?g|png|heic|mov|mp4)", re.I)


def read_file_fact(words: str, library: Library) -> Filter | None:
    """None if the files cannot tell."""
    text, label = re.sub(r"(?<=\d),(?=\d{3})", "", with_digits(words.lower())), words
    bare = " ".join(_PADDING.sub(" ", fold(words)).split())
    if denied := re.fullmatch(r"(?:no |without |missing |not |un|lacking )(.+)", bare):
        if (wanted := _fixed(denied[1])) and wanted.test == "between" and wanted.facet != "shape":
            return Has(Condition(wanted.facet, "missing"), label)
        return Not(Has(wanted, denied[1])) if wanted else None
    if condition := _fixed(bare):
        starred = Has(Condition("rating", "between", (4, 5)), label)  # many programs have stars and no heart
        return AnyOf((Has(condition, label), starred)) if condition.facet == "favourite" else Has(condition, label)
    if tag := re.fullmatch(r"(?:tag(?:ged)?|keyword) (.+)", bare):
        return Has(Condition("keywords", "contains", (tag[1],)), label)
    if album := re.fullmatch(r"(?:album|folder)(?: called| named)? (.+)|(.+) (?:album|folder)", bare):
        return Has(Condition("album", "among", _having(album[1] or album[2], library.distinct("album"))), label)
    condition = _measured(text) or _equipment(bare, library)
    if not condition and (name := FILE_NAME.fullmatch(words.split()[-1])):
        condition = Condition("file_name", "contains", (name[1] or name[3],))
    if not condition and re.search(rf"\b({MAKERS}|{_PHONES}|fuji|lumix|drone)\b|[a-z]\d", bare):
        condition = Condition("camera", "among")  # one that took none of these photos
    return Has(condition, label) if condition else None


def is_bare_fact(words: str) -> bool:
    """Whether the words are a file fact and no more, as "no location" and "ISO above 1600" are."""
    if missing := re.fullmatch(r"no (\w+)", text := words.lower()):
        return bool(_fixed(missing[1]))
    return bool(_BOUNDED.fullmatch(text) and _measured(text))


def names_equipment(words: str, library: Library) -> bool:
    """Whether the words can only mean one of the library's cameras."""
    bare = " ".join(_PADDING.sub(" ", fold(words)).split())
    return bool(re.search(rf"\b({MAKERS}|fuji|coolpix|lumix)\b|[a-z]\d", bare) and _equipment(bare, library))


def _fixed(bare: str) -> Condition | None:
    return next((condition for pattern, condition in _FIXED.items() if re.fullmatch(pattern, bare)), None)


def _measured(text: str) -> Condition | None:
    for pattern, (facet, unit) in _MEASURES.items():
        if not (match := re.search(pattern, text)):
            continue
        value = unit * float(next(filter(None, match.groups())))
        if ends := re.search(rf"{_NUMBER} ?(?:-|to|and) ?{_NUMBER}", text):
            return Condition(facet, "between", (unit * float(ends[1]), unit * float(ends[2])))
        bounds = {
            r"least|or (more|higher|above|better|longer)|and (up|above)|\+": (value, math.inf),
            r"most|or (less|lower|below|fewer)|up to": (-math.inf, value),
            r"above|over|more|higher|longer|greater|larger|bigger|>": (value + 1e-6, math.inf),
            r"below|under|less|lower|wider|fewer|shorter|smaller|<": (-math.inf, value - 1e-6),
        }
        said = (bound for words, bound in bounds.items() if re.search(words, text))
        return Condition(facet, "between", next(said, (0.97 * value, 1.03 * value)))
    return None


def _equipment(bare: str, library: Library) -> Condition | None:
    for facet in ("camera", "lens"):
        known = library.distinct(facet)
        of_sort = tuple(name for name in known if bare in _SORTS and re.search(_SORTS[bare], name, re.IGNORECASE))
        if names := of_sort or _having(bare, known):
            return Condition(facet, "among", names)
    return None


def _having(words: str, names: list[str]) -> tuple[str, ...]:
    """The names that hold every word, however it is spaced: "xt3" finds the X-T3, and "iPhone 6" no 6s."""

    def holds(name: str, word: str) -> bool:
        ending = r"\b" if word[-1].isdigit() or len(word) < 4 else ""
        return bool(re.search(rf"\b{' ?'.join(word)}{ending}", fold(name)))

    return tuple(name for name in names if words and all(holds(name, word) for word in words.split()))
