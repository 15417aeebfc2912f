"""Rankings, comparisons, trips, file facts and recaps, on a life in Paris with three journeys."""

import pytest

from albums.trips import trips
from tests.albums.making import LISBON, PARIS, SYDNEY, xmp_of
from tests.scripted import SURE, ScriptedAssistant, names

PORTO, OSLO = (41.15, -8.61), (59.913, 10.752)
SONY = {"Make": "SONY", "Model": "ILCE-7M3", "ISOSpeedRatings": 3200}
LIFE = {
    **{f"home{n}.jpg": (f"{2018 + n // 4}-{1 + n % 4 * 3:02}-01T08:00:00", PARIS, {}) for n in range(12)},
    "IMG_5034.jpg": ("2018-05-05T21:00:00", LISBON, {"tram": SURE}, SONY),
    "sardines.jpg": ("2018-05-05T22:00:00", LISBON, {"food": SURE}, {"xmp": xmp_of(attributes='xmp:Rating="5"')}),
    "tiles.jpg": ("2018-05-06T10:00:00", LISBON, {"blue toy": SURE + 1}),
    "bridge.jpg": ("2018-05-08T10:00:00", PORTO, {"bridge": SURE}),
    "koala.jpg": ("2019-02-10T10:00:00", SYDNEY, {"koala": SURE}),
    "kangaroo.jpg": ("2019-02-11T10:00:00", SYDNEY, {"kangaroo": SURE}, SONY | {"ISOSpeedRatings": 100}),
    "stage.jpg": ("2020-08-15T19:00:00", OSLO, {"old theatre": SURE}),
    "toy.jpg": ("2020-08-15T19:30:00", OSLO, {"blue toy": SURE}),
    "again.jpg": ("2020-11-20T12:00:00", PORTO, {}),
    "scan.jpg": (None, None, {}),
}


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    return ScriptedAssistant(tmp_path_factory.mktemp("life"), LIFE)


@pytest.mark.parametrize(
    ("message", "value"),
    [
        ("than | did I take [rank more] [by photos] in {a [time 2019]} than in {b [time 2018]}?", "no"),
        ("than | did I take [rank fewer] [by photos] in {a [time 2019]} than in {b [time 2018]}?", "yes"),
        ("which | [rank more] [by photos] in {a [place Norway]} or {b [place Portugal]}?", "Portugal"),
        ("which | which came [rank first], {a [place Oslo]} or {b [see the koala]}?", "koala"),
        ("which | was [see the tram] in {a [place Spain]} or {b [place Portugal]}?", "Portugal"),
        ("margin | how many [rank more] [by photos] in {a [time 2018]} than {b [time 2019]}", "2"),
        ("than | did we go to {a [place Oslo]} [rank before] {b [place Sydney]}", "no"),
        ("whether | have I been to both [place Norway] and [place China]?", "no"),
        ("whether | have I been to both [place Norway] and [place Portugal]?", "yes"),
        ("whether | have I been to [place Norway] or [place China]?", "yes"),
        ("when | which [unit year] has the [rank most] [by photos]", "2018"),
        ("count | how many [unit photos] weren't taken in [place France] or [place Portugal]", "4"),
        ("count | how many [unit photos] were taken before I went to [place Australia]", "9"),
        ("count | how many [unit photos] in the week after [time 4 May 2018]", "4"),
        ("count | how many [unit photos] on [time Sunday the 10th]", "1"),
        ("count | how many [unit years] have at [rank least 7] [unit photos]", "2"),
        ("count | how many [unit Portuguese] [unit towns] have I been to", "2"),
        ("count | how many [unit photos] with [file ISO] [file between 50 and 200]", "1"),
        ("where | which [place foreign] [unit countries] did I visit [rank more than once]", "Portugal"),
        ("where | what's the [rank furthest] I've been from [place home]", "Sydney, New South Wales, Australia"),
        ("when | which [unit month of the year] has the [rank most] [by photos]", "May"),
        ("when | what's the [rank latest] at [time night] that I took a photo", "2018-05-05 22:00"),
        ("whether | did I go to [place Lisbon] and [place Oslo] in the same year", "no"),
        ("gap | how many [unit years] between my [rank first] and [rank last] [event visit] to [place Portugal]", "2"),
        ("when | which [unit year] has the [rank fewest] [by photos]", "2019"),
        ("where | which [place foreign] [unit country] have I visited [rank most often]", "Portugal"),
        ("where | the [rank furthest north] I have been", "Oslo, Norway"),
        ("where | which [unit country] did I visit in both [time 2018] and [time 2019]", "France"),
        ("when | when was my [rank second] [event visit] to [place Portugal]", "2020-11-20"),
        ("when | when was my [rank first] [unit photo] taken", "2018-01-01"),
        ("when | what [unit day of the week] did I see [see the tram]", "Saturday"),
        ("when | what [unit time] did I see [see the tram]", "2018-05-05 21:00"),
        ("when | when was my [rank longest] [unit trip]", "2018-05-05/2018-05-08"),
        ("count | how many [unit trips] have I made", "4"),
        ("count | how many photos {not not in [place France]}", "9"),
        ("count | how many photos on [time Saturdays] [time after 8pm]", "2"),
        ("count | how many photos in [time the second half of 2020]", "5"),
        ("count | how many photos [time on this day]", "3"),
        ("count | how many photos with [file no location]", "1"),
        ("count | how many photos with [file the Sony]", "2"),
        ("count | how many photos with [file ISO above 1600]", "1"),
        ("gap | how many [unit days] between {a [see the tram]} and {b [see the bridge]}", "3"),
        ("gap | how many [unit years] since I [rank last] was in [place Norway]", "4"),
        ("where | where did we go {after after [place Lisbon]}", "Porto, Portugal"),
        ("detail | what [unit camera] took [see the tram]", "SONY ILCE-7M3"),
        ("detail | what [unit ISO] was [see the kangaroo]", "100"),
        ("when | when was I in [place Oslo] [time a few years ago]", "2020-08-15"),
        ("when | I saw [see a koala] in [time 2017 or maybe 2018], when was it", "2019-02-10"),
        ("when | We sat in [extra an old theatre] and I took [see a blue toy]. When?", "2020-08-15"),
        ("when | We sat on [extra a flying carpet] and I took [see a tram]. When?", "2018-05-05"),
        ("when | We sat in [extra an old theatre] and I took [see a unicorn]. When?", None),
        ("things | what [unit animals] did we see in [place Australia]", "kangaroo, koala"),
        ("recap | what did we do in [place Australia]", "2019-02-10/2019-02-11"),
    ],
)
def test_values(life, message, value):
    assert life.chat()(message).value == value


@pytest.mark.parametrize(
    ("message", "photos"),
    [
        ("show | [file IMG_5034]", ["IMG_5034.jpg"]),
        ("show | [file favourites]", ["sardines.jpg"]),
        ("show | the [rank second] [unit day] of the [place Lisbon] [event trip]", ["tiles.jpg"]),
        ("show | my [rank last 2] [unit photos]", ["home11.jpg", "again.jpg"]),
        ("show | [see food] {during on the day I saw [see the tram]}", ["sardines.jpg"]),
    ],
)
def test_photos(life, message, photos):
    assert names(life.chat()(message).photos) == photos


@pytest.mark.parametrize(
    "message",
    [
        "count | how many photos did I take on average",
        "when | when did I take the most [see tram] photos",
        "whether | did I see [see a tram] twice",
        "show | my [wish nicest] photos",
        "show | photos with [file the flash on]",
        "unknowable | what was the temperature in Oslo",
        "whether | were all my [place Portugal] photos taken in [place Lisbon]",
        "whether | have I been to neither [place Norway] nor [place China]",
        "where | which [unit countries] have I only been to once",
        "detail | which [unit camera] have I used for the [rank longest]",
    ],
)
def test_a_word_that_no_plan_can_hold_stops_the_answer(life, message):
    answer = life.chat()(message)
    assert (answer.value, answer.photos) == (None, ())


def test_a_table(life):
    answer = life.chat()("table | [by photos] per [unit year]")
    assert answer.table.rows == (("2018", 8), ("2019", 6), ("2020", 7))


def test_a_recap_gives_each_stop_with_what_was_seen_there(life):
    answer = life.chat()("recap | tell me about our [rank first] [event trip]")
    assert [stop.title.partition(",")[0] for stop in answer.stops] == ["Lisbon", "Porto"]
    assert "tram" in answer.stops[0].text and names(answer.stops[1].photos) == ["bridge.jpg"]


def test_home_is_worked_out_and_can_be_told(tmp_path):
    say = ScriptedAssistant(tmp_path, LIFE).chat()
    abroad = "count | how many photos [place abroad]"
    assert say(abroad).value == "9"
    say("fact | [unit home] is [place Oslo]")
    assert say(abroad).value == "19"


def test_a_trips_name_is_its_own(tmp_path):
    life = ScriptedAssistant(tmp_path, LIFE)
    library, say = life.library, life.chat()
    ids = [photo.id for photo in say("show | [time May 2018]").photos]
    library.corrections.add("event_name", ids[:1], "Tram night")
    library.corrections.add("trip_name", ids, "Iberian spring")
    assert say("when | when was [event Iberian spring]").value == "2018-05-05/2018-05-08"
    assert say("when | when was [event Tram night]").value == "2018-05-05"
    assert trips(library)[0].title == "Iberian spring"


def test_a_chart_keeps_its_empty_years(life):
    series = life.chat()("table | photos per [unit year] in [place Portugal]").table.series
    assert series == (("2018", 4), ("2019", 0), ("2020", 1))


@pytest.mark.parametrize(
    ("first", "then", "value"),
    [
        ("count | how many [unit photos] with [file the Sony]", "narrow | and {not not with [file a Sony]}?", "20"),
        ("count | how many [place foreign] [unit countries]", "narrow | which ones?", "Portugal, Australia, Norway"),
        ("where | the [rank furthest south] I have been", "instead | and north?", "Oslo, Norway"),
        ("when | when was my [rank first] [unit trip]", "instead | and [ref the third]?", "2020-08-15"),
        ("where | where did we go {after after [place Sydney]}", "instead | and after [ref that]?", "Oslo, Norway"),
    ],
)
def test_follow_ups(life, first, then, value):
    (say := life.chat())(first)
    assert say(then).value == value


@pytest.mark.parametrize(
    "message",
    [
        "correct | {a the photos from [time May 2018]} were in [place Ghent], weren't they",
        "correct | {a the photos from [time May 2018]} {not except the [event 5th]} were in [place Ghent]",
        "correct | {a the photos from [time May 2018] that aren't favourites} were in [place Ghent]",
        "correct | {a the photos from [time May 2018]} were in [place Ghent], apart from one",
        "correct | {a the photos from [time May 2018]} were from [time June 2031]",
    ],
)
def test_a_correction_in_bulk_is_stored_only_if_all_of_it_is_understood(life, message):
    life.chat()(message)
    assert not life.library.corrections.all()
