import time
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from albums.files import dates, named_dates
from albums.photo import period_of
from tests.albums.making import PARIS, SYDNEY, photo, takeout, xmp_of

PAST = st.datetimes(datetime(2001, 1, 1), datetime(2025, 1, 1)).map(lambda moment: moment.replace(microsecond=0))
DATE_LIKE = st.text("0123456789-:_. TZ+PXL", max_size=30) | st.text(max_size=30)


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("2024:07:14 23:30:00\0", "2024-07-14T23:30:00"),
        ("2024-07-14T23:30:00.25-07:00", "2024-07-14T23:30:00"),
        ("2024-07-14T23:30", "2024-07-14T23:30:00"),
        ("2024:07:14   :  :  ", "2024-07-14"),
        ("1952-07", "1952-07"),
        ("1952", "1952"),
        *[(text, None) for text in ("0000:00:00 00:00:00", "    :  :     :  :  ", "2023:02:30 10:00:00", "")],
        *[(text, None) for text in ("1601:06:06 16:39:33", "2999:01:01 00:00:00", "1970:01:01 01:00:00")],
    ],
)
def test_tags(text, taken):
    assert dates.from_tag(text) == taken


@pytest.mark.parametrize(
    ("stem", "taken"),
    [
        ("IMG-20190921-WA0003", "2019-09-21"),
        ("Screenshot_20220308-141501", "2022-03-08T14:15:01"),
        ("Screenshot 2022-03-08 at 2.15.01\u202fPM", "2022-03-08T14:15:01"),
        ("WhatsApp Image 2021-01-02 at 09.08.07 (1)", "2021-01-02T09:08:07"),
        ("signal-2020-05-06-101112", "2020-05-06T10:11:12"),
        ("photo_2020-05-06_10-11-12", "2020-05-06T10:11:12"),
        ("PXL_20231006_063000139.MP", "2023-10-06T06:30:00Z"),
        ("FB_IMG_1500000000000", "2017-07-14T02:40:00Z"),
        *[(stem, None) for stem in ("IMG_2019", "20191345", "5220190921", "a20190921bcdef012345")],
    ],
)
def test_file_names(stem, taken):
    assert named_dates.from_file_name(stem) == taken


@pytest.mark.parametrize(
    ("path", "taken"),
    [
        ("photos/2015", "2015"),
        ("Italy 2015/day one", "2015"),
        ("Rome2015", "2015"),
        ("2015-06 Italy", "2015-06"),
        ("June 2015", "2015-06"),
        ("2015/06", "2015-06"),
        ("2015/06/14", "2015-06-14"),
        ("2015/2015-06-14 party", "2015-06-14"),
        ("2015/100CANON", "2015"),
        ("backup 2020/Photos from 2012", "2012"),
        *[(path, None) for path in ("2015-2018", "1920x1080", "2099", "misc")],
    ],
)
def test_folder_names(path, taken):
    assert named_dates.from_folders(path.split("/")) == taken


@settings(derandomize=True, max_examples=300, deadline=None)
@given(DATE_LIKE)
def test_any_text_gives_a_possible_date_or_none(text):
    for taken in (dates.from_tag(text), named_dates.from_file_name(text), named_dates.from_folders(text.split("_"))):
        assert taken is None or date(1826, 1, 1) <= period_of(dates.wall_clock([taken], None)).first


@settings(derandomize=True, deadline=None)
@given(PAST, st.sampled_from(["%Y%m%d_%H%M%S", "%Y-%m-%d %H.%M.%S"]), st.sampled_from(["", "+05:45", "-08:00"]))
def test_written_times_are_read_back(moment, pattern, offset):
    assert dates.from_tag(f"{moment:%Y:%m:%d %H:%M:%S}{offset}") == moment.isoformat()
    assert named_dates.from_file_name(f"IMG_{moment:{pattern}}") == moment.isoformat()


def test_each_source_stands_in_for_the_one_before(folder, indexed):
    xmp, iptc = xmp_of(attributes='photoshop:DateCreated="2002-02-02T02:02:02"'), [(55, b"20030303")]
    sidecar = xmp_of(attributes='exif:DateTimeOriginal="2004-04-04T04:04:04+09:00"')
    photo(folder / "2006/a 20050505.jpg", "2001-01-01T01:01:01", xmp=xmp, iptc=iptc)
    photo(folder / "2006/b 20050505.jpg", "0000-00-00T00:00:00", xmp=xmp, iptc=iptc)
    photo(folder / "2006/c 20050505.jpg", "2999-01-01T01:01:01", iptc=iptc)
    photo(folder / "2006/d 20050505.jpg").with_suffix(".xmp").write_bytes(sidecar)
    photo(folder / "2006/e 20050505.jpg")
    photo(folder / "2006/f.jpg")
    photo(folder / "g.jpg", DateTime="2010:10:10 10:10:10")  # an edit's time, like the file's own
    assert {name[0]: found.taken for name, found in indexed().items()} == {
        "a": "2001-01-01T01:01:01",
        "b": "2002-02-02T02:02:02",
        "c": "2003-03-03",
        "d": "2004-04-04T04:04:04",
        "e": "2005-05-05",
        "f": "2006",
        "g": None,
    }


@pytest.fixture
def far_east(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Shanghai")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def test_time_is_the_wall_clock_where_the_photo_was_taken(folder, indexed, far_east):
    photo(folder / "edited.jpg", "2024-07-14T23:30:00", OffsetTime="+01:00", OffsetTimeOriginal="+02:00")
    for name, at in {"paris": PARIS, "sydney": SYDNEY, "nowhere": (0, 0), "IMG_20230715_003000": (0, 0)}.items():
        photo(folder / f"{name}.jpg").with_suffix(".jpg.json").write_bytes(takeout(1689373800, at))
    assert {name: found.taken for name, found in indexed().items()} == {
        "edited.jpg": "2024-07-14T23:30:00",
        "paris.jpg": "2023-07-15T00:30:00",
        "sydney.jpg": "2023-07-15T08:30:00",
        "nowhere.jpg": "2023-07-14",
        "IMG_20230715_003000.jpg": "2023-07-15T00:30:00",
    }
