from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from albums.photo import Period
from assistant.language.periods import Calendar
from assistant.wording import iso

CALENDAR = Calendar(date(2024, 10, 1), [2019, 2020])
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def read(words, side="north"):
    when = CALENDAR.read(words)
    return when and " ".join(iso(period) for period in when.periods if period.hemisphere in (None, side))


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("in 2019", "2019"),
        ("back in Sept 2020", "2020-09"),
        ("from January '22", "2022-01"),
        ("in May", "2019-05 2020-05"),
        ("on 29 February", "2020-02-29"),
        ("on the 4th of July, 2019", "2019-07-04"),
        ("13/09/2024", "2024-09-13"),
        ("09/13/2024", "2024-09-13"),
        ("2022-04-03", "2022-04-03"),
        ("in the summer of 2005", "2005-06-01/2005-08-31"),
        ("last summer", "2024-06-01/2024-08-31"),
        ("two summers ago", "2023-06-01/2023-08-31"),
        ("last winter", "2023-12-01/2024-02-29"),
        ("winter 2019/2020", "2019-12-01/2020-02-29"),
        ("two years ago", "2022"),
        ("in March last year", "2023-03"),
        ("last month", "2024-09"),
        ("last week", "2024-09-23/2024-09-29"),
        ("last weekend", "2024-09-28/2024-09-29"),
        ("last Friday", "2024-09-27"),
        ("yesterday", "2024-09-30"),
        ("in the last three months", "2024-07-01/2024-10-01"),
        ("last Christmas", "2023-12-24/2023-12-26"),
        ("at Easter 2019", "2019-04-19/2019-04-22"),
        ("on New Year's Eve 2020", "2020-12-31"),
        ("Thanksgiving 2021", "2021-11-25"),
        ("the day after Halloween 2020", "2020-11-01"),
        ("just before Christmas 2020", "2020-12-17/2020-12-23"),
        ("from 2005 to 2010", "2005-01-01/2010-12-31"),
        ("2005-2010", "2005-01-01/2010-12-31"),
        ("between 3 and 5 May 2020", "2020-05-03/2020-05-05"),
        ("from November to February 2020", "2019-11-01/2020-02-29"),
        ("in May or July 2020", "2020-05 2020-07"),
        ("late 2019", "2019-08-31/2019-12-31"),
        ("in the 90s", "1990-01-01/1999-12-31"),
        ("since 2021", "2021-01-01/9999-12-31"),
        ("before March 2020", "0001-01-01/2020-02-29"),
        ("31/02/2020", None),
        ("between 29 February 2019 and March 2019", None),
        ("at dusk", None),
    ],
)
def test_reads(words, days):
    assert read(words) == days


def test_seasons_follow_the_hemisphere():
    assert read("winter 2020", "south") == "2020-06-01/2020-08-31"


def test_only_an_ambiguous_date_gets_a_note():
    assert CALENDAR.read("03/04/2022").note == "I read 03/04/2022 as 3 April 2022."
    assert [CALENDAR.read(words).note for words in ("13/04/2022", "04/04/2022", "2022-03-04")] == ["", "", ""]


@seeded
@given(
    st.dates(date(1900, 1, 1), date(2024, 1, 1)),
    st.sampled_from(["%d %B %Y", "on %b %d, %Y", "%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "from %A %d %B %Y"]),
)
def test_every_usual_spelling_of_a_day_reads_as_that_day(day, spelling):
    assert CALENDAR.read(day.strftime(spelling)).periods == (Period(day, day),)


WORDS = (
    "from to between and or last this before after just early late winter may easter 2020 9999 0 31 3/4/22 ago years"
)


@seeded
@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)))
def test_any_words_give_sound_periods_or_none(words):
    when = CALENDAR.read(words)
    assert when is None or all(period.first <= period.last for period in when.periods)
