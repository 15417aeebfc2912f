"""The words for units and for orders."""

import math
import re
from dataclasses import dataclass

from assistant.plan import Order, UnclearError, Unit
from pretrained.text.words import fold, with_digits

TRAVEL = r"trip|holiday|vacation|visit|stay|journey|getaway|travel|tour|break"
_UNITS = {
    Unit.WEEKDAY: r"days? of (the )?week|week ?day",
    Unit.HOUR: r"(time|hours?) of (the )?day|hour|clock|timestamp|(how )?(late|early)",
    Unit.FILE_NAME: r"file ?name|name of the file|original filename",
    Unit.SIZE: r"(file )?size|megabyte|mb",
    Unit.PHOTO: r"photo(graph)?|pic(ture)?|shot|snap|image|frame|file|one|item",
    Unit.TRIP: r"trip|holiday|vacation|journey|getaway|travel",
    Unit.OCCASION: r"time|often|occasion|visit|stay",
    Unit.EVENT: r"event|outing",
    Unit.PERSON: r"people|person|friend|relative|ppl|kid|children|family member",
    Unit.MINUTE: r"minute|min",
    Unit.DAY: r"days? of the month|day|date|night|evening|morning|afternoon|daily",
    Unit.WEEK: r"week|weekend|wk|weekly",
    Unit.CALENDAR_MONTH: r"months? of (the )?year|calendar month",
    Unit.MONTH: r"month|monthly",
    Unit.SEASON: r"season|time of (the )?year",
    Unit.YEAR: r"year|yr|yearly|summer|winter|spring|autumn|christmas",
    Unit.DECADE: r"decade",
    Unit.TOWN: r"town|city|citie|village|place|location|spot|stop|destination|area|suburb|district|part of town",
    Unit.REGION: r"region|state|province|county|countie|prefecture|canton",
    Unit.COUNTRY: r"country|countrie|nation",
    Unit.CONTINENT: r"continent",
    Unit.ALBUM: r"album|folder",
    Unit.CAMERA: r"camera|phone|device|body|make|model|gear|(photographed|taken|shot|shooting|take) (with|on)|with",
    Unit.LENS: r"lens|lense",
    Unit.ISO: r"iso",
    Unit.FOCAL_LENGTH: r"focal length|zoom|mm",
    Unit.APERTURE: r"aperture|f stop|f number",
    Unit.EXPOSURE: r"shutter( speed)?|exposure( time)?|setting",
    Unit.ALTITUDE: r"altitude|elevation|height|high( up)?|met(re|er)|sea level",
    Unit.RATING: r"star|rating|rated",
    Unit.RESOLUTION: r"resolution|megapixel|dimension|pixel",
    Unit.DURATION: r"duration",
    Unit.LATITUDE: r"latitude|coordinate|gps",
    Unit.LONGITUDE: r"longitude",
    Unit.DISTANCE: r"far|distance",
}
_ORDERS = {
    r"north\w*": Order(Unit.LATITUDE, True),
    r"south\w*": Order(Unit.LATITUDE),
    r"east\w*": Order(Unit.LONGITUDE, True),
    r"west\w*": Order(Unit.LONGITUDE),
    r"recent\w*|last|late(r|st)|newe(r|st)|final|after|follow\w*|end|previous|penultimate": Order(descending=True),
    r"first|earl\w+|olde(r|st)|before|soone(r|st)|start|opening|preced\w+|next|ago|prior": Order(),
    r"long\w*|outlast\w*|(more|most) time": Order(Unit.LENGTH, True),
    r"short\w*|(less|least) time": Order(Unit.LENGTH),
    r"high\w*|altitude": Order(Unit.ALTITUDE, True),
    r"low\w*|deep\w*": Order(Unit.ALTITUDE),
    r"f[au]r(the(r|st))?|distant|remote\w*": Order(Unit.DISTANCE, True),
    r"close(r|st)|near(er|est)": Order(Unit.DISTANCE),
    r"few\w*|least|less|quiet\w*|rare\w*|small\w*|bottom|slow\w*|behind": Order(Unit.PHOTO, counts=True),
    r"most\w*|more|bus(ier|iest)|top|big\w*|larg\w*|great\w*|heav\w*|common\w*|often|frequent\w*|wins?|beats?|leads?|"
    r"ahead|outnumber\w*|exceed\w*|peak|record|favou?rite|main|usual\w*|max\w*": Order(Unit.PHOTO, True, True),
}
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]


@dataclass(frozen=True)
class Rank:
    order: Order | None  # None for a bare ordinal
    start: int
    count: int
    bounds: tuple[float, float] | None = None


def read_unit(words: str) -> Unit | None:
    """By its last words: "different countries" are countries."""
    text = fold(words)
    found = (unit for unit, pattern in _UNITS.items() if re.search(rf"\b({pattern})(e?s)?$", text))
    return next(found, None) or (read_unit(text.rpartition(" ")[0]) if text.endswith((" spent", " count")) else None)


def is_plural_unit(words: str) -> bool:
    return bool(re.search(r"(?<!len)(?<!s)s$|people|s of", fold(words)))


def read_rank(words: str) -> Rank:
    text = with_digits(fold(words).replace("dozen", "12"))
    if bounded := _bounded(text):
        return bounded
    if re.search(r"twice|half|\bas\b|times", text):
        raise UnclearError(f"I can say which is more, or by how many, but I can't work out “{words}”.")
    ordinal = re.search(rf"\b(?:(\d{{1,6}})(?:st|nd|rd|th)|number (\d{{1,6}})|({'|'.join(ORDINALS[1:])}))\b", text)
    start = max(0, int(ordinal[1] or ordinal[2] or ORDINALS.index(ordinal[3]) + 1) - 1) if ordinal else 0
    start += bool(re.search(r"penultimate|but 1|(next|1) (to|before) last", text))
    count = re.search(r"(?<!but )(?<!number )\b\d{1,6}\b", text)
    order = next((order for pattern, order in _ORDERS.items() if re.search(rf"\b({pattern})\b", text)), None)
    if order and order.counts and re.search(r"often|frequent", text):
        order = Order(Unit.OCCASION, order.descending, True)
    if not (order or ordinal or count):
        raise UnclearError(f"I can't order photos by “{words}”, only by date, number, length, height or compass.")
    return Rank(order, start, max(1, int(count[0])) if count else 1)


def _bounded(text: str) -> Rank | None:
    """ "More than once", "at least 10"."""
    text = text.replace("once", "1 times").replace("twice", "2 times")
    if not (number := re.search(r"\b(\d{1,9})\b( times?)?", text)) or " as " in text:
        return None
    value = int(number[1])
    bounds = {
        r"least|or more": (value, math.inf),
        r"at most|or (fewer|less)": (0, value),
        r"more than|over|above": (value + 1, math.inf),
        r"(fewer|less) than|under|below": (0, value - 1),
        r"exactly|only|just|^\d+ times?$": (value, value),
    }
    said = next((bound for words, bound in bounds.items() if re.search(rf"\b({words})\b", text)), None)
    return said and Rank(Order(Unit.OCCASION if number[2] else Unit.PHOTO, True, True), 0, 1, said)
