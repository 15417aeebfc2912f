"""Dates, lists and searches, as they are said back."""

from collections.abc import Iterable, Sequence
from datetime import date

from albums.photo import Period, Photo, period_of
from assistant.question import Search

MAX_VALUE_WORDS = 10
_SAYS_ITS_RELATION = (
    "in ", "on ", "at ", "from ", "during ", "between ", "before ", "after ", "since ", "until ", "around ", "over ",
    "back ", "just ", "right ", "last ", "this ", "yesterday", "today",
)  # fmt: skip


def iso(period: Period) -> str:
    """A year, a month, a day, or FROM/TO."""
    first = period.first.isoformat()
    exact = (text for text in (first[:4], first[:7], first) if period_of(text) == Period(period.first, period.last))
    return next(exact, f"{first}/{period.last.isoformat()}")


def say_day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def say_days(period: Period) -> str:
    """ "on 3 May 2020", "in May 2020" or "from 3 to 5 May 2020"."""
    first, last = period.first, period.last
    if first == last:
        return f"on {say_day(first)}"
    if "/" not in (text := iso(period)):
        return f"in {first.year}" if text.isdigit() else f"in {first:%B %Y}"
    start = say_day(first) if first.year != last.year else f"{first.day} {first:%B}"
    return f"from {first.day if (first.year, first.month) == (last.year, last.month) else start} to {say_day(last)}"


def say_photo(photo: Photo) -> str:
    """When and where it was taken, as far as that is known: "on 3 May 2020, in Porto, Portugal"."""
    parts = [say_days(photo.period) if photo.period else "", f"in {photo.place}" if photo.place else ""]
    return ", ".join(filter(None, parts))


def plural(count: int, noun: str) -> str:
    many = f"{noun[:-1]}ies" if noun.endswith(("ry", "ty")) else f"{noun}s"
    return f"{count:,} {noun if count == 1 else many}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def bare_list(items: Iterable[str]) -> str:
    """As many whole items as fit in a value."""
    kept: list[str] = []
    for item in items:
        if kept and len(" ".join([*kept, item]).split()) > MAX_VALUE_WORDS:
            break
        kept.append(item)
    return shortened(", ".join(kept))


def shortened(text: str) -> str:
    return " ".join(text.split()[:MAX_VALUE_WORDS])


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def say_search(search: Search) -> str:
    """What follows the word "photos": ' of “bears” in Yosemite in 2015'."""
    parts = [f"of “{search.subject}”"] if search.subject else []
    parts += [f"from “{search.occasion}”"] if search.occasion else []
    parts += [f"with {listed(search.people)}"] if search.people else []
    parts += [f"in {', '.join(search.places)}"] if search.places else []
    if search.when:
        label = search.when.label[0].lower() + search.when.label[1:]
        is_complete = label.startswith(_SAYS_ITS_RELATION) or label.endswith(" ago")
        parts.append(label if is_complete else f"from {search.when.label}")
    parts += [f"that say “{search.written}”"] if search.written else []
    parts += [f"not from {search.not_when.label}"] if search.not_when else []
    parts += [f"without “{thing}”" for thing in search.without]
    parts += [f"{side} {_say_anchor(anchor)}" for side, anchor in _anchors(search)]
    parts += ["among those"] if search.among is not None else []
    return "".join(f" {part}" for part in parts)


def say_reading(search: Search) -> str:
    """How a question was read, part by part."""
    parts = {
        "subject": search.subject,
        "occasion": search.occasion,
        "dates": _say_periods(search.when.periods, search.when.label) if search.when else "",
        "place": ", ".join(search.places),
        "people": ", ".join(search.people),
        "text": search.written,
        "without": ", ".join([*search.without, *([search.not_when.label] if search.not_when else [])]),
        **{side: _say_anchor(anchor) for side, anchor in _anchors(search)},
        "photos": "those of the last answer" if search.among is not None else "",
    }
    return " · ".join(f"{name}: {value}" for name, value in parts.items() if value)


def _say_periods(periods: Sequence[Period], label: str) -> str:
    if len(periods) != 1 or date.min == periods[0].first or date.max == periods[0].last:
        return label
    return say_days(periods[0]).split(" ", 1)[1]


def _anchors(search: Search) -> list[tuple[str, Search]]:
    return [(side, anchor) for side, anchor in (("before", search.before), ("after", search.after)) if anchor]


def _say_anchor(anchor: Search) -> str:
    return "that" if anchor.among is not None else f"the photos{say_search(anchor)}"
