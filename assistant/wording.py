"""Dates, lists and plans, as they are said back."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import TypeVar

from albums.photo import Period, Photo, period_of
from assistant.plan import (
    Among,
    AnyOf,
    At,
    Beside,
    During,
    Filter,
    Has,
    Not,
    Occasion,
    Perhaps,
    Plan,
    Says,
    Shows,
    Whereabouts,
    With,
)

T = TypeVar("T")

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


def say_second(second: float) -> str:
    return f"{second // 60:.0f}:{int(second % 60):02}"


def say_items(photos: int, videos: int) -> str:
    return " and ".join(
        [plural(photos, "photo")] * (photos > 0 or not videos) + [plural(videos, "video")] * (videos > 0)
    )


def say_birthday(day: str) -> str:
    """From 1985-05-03, or --05-03."""
    return say_day(date.fromisoformat(day.replace("--", "0004-"))).removesuffix(" 4")


def plural(count: int, noun: str) -> str:
    irregular = {"person": "people", "lens": "lenses"}
    many = irregular.get(noun) or (f"{noun[:-1]}ies" if noun.endswith(("ry", "ty")) else f"{noun}s")
    return f"{count:,} {noun if count == 1 else many}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def some_of(items: Sequence[T], between: str = ", ", most: int = 3, say: Callable[[T], str] = str) -> str:
    return between.join(map(say, items[:most])) + (f", and {len(items) - most:,} more" if len(items) > most else "")


def bare_list(items: Iterable[str]) -> str:
    """As many whole items as fit in a value. Among several, a place has its own name alone."""
    names, kept = list(items), list[str]()
    for item in (name.partition(", ")[0] for name in names) if names[1:] else names:
        if kept and len(" ".join([*kept, item]).split()) > MAX_VALUE_WORDS:
            break
        kept.append(item)
    return shortened(", ".join(kept))


def shortened(text: str) -> str:
    return " ".join(text.split()[:MAX_VALUE_WORDS])


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def say_filters(filters: Iterable[Filter]) -> str:
    """What follows the word "photos": ' of “bears” in Yosemite in 2015'."""
    subject_first = sorted(filters, key=lambda each: not isinstance(each, Shows))
    said = "".join(f" {phrase}" for phrase in dict.fromkeys(_said(each)[2] for each in subject_first))
    first, word, others = said.partition(" with ")
    return first + word + others.replace(" with ", " and ") if "“" not in others else said


def reading_of(plan: Plan) -> list[str]:
    """How a question was read: each filter, then each pick, then the rest."""
    parts = ["{}: {}".format(*_said(each)) for each in plan.filters]
    parts += [f"pick: {pick.label}" for pick in plan.picks]
    parts += [f"{name}: {'; '.join(reading_of(side))}" for name, side in zip("ABCDEFGH", plan.sides, strict=False)]
    if order := plan.order:
        parts += [
            f"by: {plural(2, order.by).replace('2', 'number of') if order.counts else order.by}".replace("_", " ")
        ]
    parts += [f"answer in: {plan.unit}".replace("_", " ")] if plan.unit else []
    return parts + ([f"asks: {plan.asked}"] if plan.asked.strip("?") else [])


def _said(each: Filter) -> tuple[str, str, str]:
    """A filter's name and value in a reading, and its words in a sentence."""
    match each:
        case Shows(phrase, extras, _):
            return "subject", phrase + (f" (with {listed(extras)})" if extras else ""), f"of “{phrase}”"
        case Occasion(phrase):
            return "occasion", phrase, f"from “{phrase}”"
        case During(periods, label):
            return "dates", _say_periods(periods, label), _led(label, "from")
        case At(place):
            return "place", place, f"in {place}"
        case Whereabouts(side):
            return "place", side, {"home": "at home", "away": "away from home"}.get(side, side)
        case With(person, alone):
            return "person", person + " alone" * alone, f"with {person}" + " alone" * alone
        case Says(words):
            return "text", words, f"saying “{words}”"
        case Has(condition, label):
            name = {"clock": "time", "day_of_year": "dates", "event_name": "event", "trip_name": "trip"}.get(
                condition.facet, condition.facet
            )
            return name.replace("_", " "), label, _led(label, "matching", "“{}”")
        case Among(_, label):
            return "photos", label, label if label.startswith(("in ", "from ")) else "among those"
        case Beside(side, anchor, unit, _, steps):
            picks = "".join(f" ({pick.label})" for pick in anchor.picks)
            that = "that" if anchor.every(Among) else f"the photos{say_filters(anchor.filters)}{picks}"
            if steps > 1:
                return side, f"{that}, by {steps} {unit}s", f"{steps} {unit}s {side} {that}"
            step = f"the {unit} " if unit and unit != "photo" else ""
            if side == "during" and step and that == "that":
                return side, f"that {unit}", f"from that {unit}"
            lead = f"from {step}of" if side == "during" and step else f"{step}{side}"
            return side, f"{step}of {that}" if step else that, f"{lead} {that}"
        case AnyOf(options, link):
            names, values, phrases = (dict.fromkeys(column) for column in zip(*map(_said, options), strict=True))
            word = " or " if link == "or" else " and "
            return "/".join(names), word.join(values), "both " * (link == "both") + word.join(phrases)
        case Not(Among()):
            return "without", "those of the last answer", "besides those"
        case Not(denied):
            _, value, phrase = _said(denied)
            return "without", value, f"without “{value}”" if isinstance(denied, Shows | With) else f"not {phrase}"
        case Perhaps(hedged):
            name, value, phrase = _said(hedged)
            return f"{name}, perhaps", value, f"perhaps {phrase}"


def _led(label: str, preposition: str, form: str = "{}") -> str:
    label = label[0].lower() + label[1:] if label.lower().startswith(_SAYS_ITS_RELATION) else label
    is_complete = label.startswith(_SAYS_ITS_RELATION) or label.endswith(" ago")
    return label if is_complete else f"{preposition} {form.format(label)}"


def _say_periods(periods: Sequence[Period], label: str) -> str:
    if len(periods) != 1 or date.min == periods[0].first or date.max == periods[0].last:
        return label
    return say_days(periods[0]).split(" ", 1)[1]
