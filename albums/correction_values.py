"""The kinds of correction whose value is more than a name. Each function returns the stored form, or raises."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

from albums.files import dates
from pretrained.errors import LookbackError

_LEAP_YEAR = 2004  # stands for a year that is not given, so that 29 February is a day


def fact_of(value: str) -> tuple[str, str]:
    """Its key, and what holds for it."""
    key, _, rest = value.partition(": ")
    if not key or not rest:
        raise LookbackError(f"“{value}” does not say what holds for whom.")
    return key, rest


def _date(value: str) -> str:
    if not (re.fullmatch(r"\d{4}(-\d\d){0,2}", value) and dates.from_tag(value)):
        raise LookbackError(f"“{value}” is not a day, month or year in the past, such as 2019-07-14, 2019-07 or 2019.")
    return value


def _home(value: str) -> str:
    with suppress(ValueError):
        first, last = map(date.fromisoformat, fact_of(value)[0].split("/"))
        if value.startswith(f"{first}/{last}: "):
            return value
    raise LookbackError(f"“{value}” is not a period and a place, such as “2010-01-01/2019-12-31: Oslo”.")


def _birthday(value: str) -> str:
    """As "Anna: 1985-05-03", or "Anna: --05-03" where the year is not known."""
    name, day = fact_of(value)
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"(\d{4}|-)-\d\d-\d\d", day):
            date.fromisoformat(day.replace("--", f"{_LEAP_YEAR}-"))
            return value
        if re.search(r"[A-Za-z]{3}", day):  # in digits alone, day and month could be either way round
            return f"{name}: {_day_in_words(day)}"
    raise LookbackError(f"“{value}” is not a name and a birthday, such as “Anna: 4 May” or “Anna: 1985-05-04”.")


def _day_in_words(text: str) -> str:
    """It is read against two defaults: what then differs was not in the text."""
    defaults = (datetime(_LEAP_YEAR, 1, 1), datetime(_LEAP_YEAR + 4, 3, 3))
    one, other = (parser.parse(text, default=default, ignoretz=True).date() for default in defaults)
    if (one.month, one.day) != (other.month, other.day):
        raise ValueError("it lacks the day or the month")
    if one.year != other.year:
        return f"--{one:%m-%d}"
    if str(one.year) not in text:
        raise ValueError("its century is a guess")
    return one.isoformat()


FORMS: dict[str, Callable[[str], str]] = {"date": _date, "home": _home, "birthday": _birthday}
