import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from albums.file_transfer import copy_in
from albums.indexing import icloud
from tests.albums.making import PARIS, by_name, clip, index, photo, traces

HEADER = "imgName,fileChecksum,favorite,hidden,deleted,originalCreationDate,viewCount,importDate\n"
MARCH, OCTOBER = "Saturday March 14,2015 12:11 PM GMT", "Tuesday October 9,2018 11:05 AM GMT"


def row(name, taken=MARCH, favourite="no", hidden="no", deleted="no"):
    return f'{name},x,{favourite},{hidden},{deleted},"{taken}",0,"Monday June 6,2022 8:00 AM GMT"\n'


def part(folder, number, *rows, name="iCloud Photos Part {} of 2"):
    """Returns its folder of photos."""
    photos = folder / name.format(number) / "Photos"
    for line in rows:
        photo(photos / line.partition(",")[0], scene=f"{number} {line}")
    (photos / "Photo Details.csv").write_text(HEADER + "".join(rows))
    return photos


def album(photos, title, *names):
    (photos.parent / "Albums").mkdir(exist_ok=True)
    (photos.parent / "Albums" / f"{title}.csv").write_text("\n".join(["Images", *names]), encoding="utf-8")


def by_path(library):
    return {each.paths[0]: each for each in library.all_photos()}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("yes", "Yes").replace("\n", "\n\n").encode(),
        lambda text: f"My photos,,\n\n{text}".replace("imgName", "Img Name").replace(" PM", "\u202fPM").encode(),
        lambda text: re.sub(r",(?!\d{4})", ";", text).encode(),
    ],
)
def test_its_lists_give_dates_favourites_and_albums_and_keep_photos_out(library, folder, indexed, saved):
    rows = row("a.jpg", OCTOBER), row("b.jpg", favourite="yes"), row("c.jpg", hidden="yes"), row("d.jpg", deleted="yes")
    photos = part(folder, 1, *rows)
    (photos / "Photo Details.csv").write_bytes(saved(HEADER + "".join(rows)))
    photo(photos / "b.jpg", at=PARIS)
    album(photos, "Harbour days", "b.jpg", "c.jpg")
    album(photos, "Zoë", "b.jpg")
    album(photos, "Favorites", "b.jpg")
    said = {name: (it.taken, bool(it.details.favourite), it.album, it.keywords) for name, it in indexed().items()}
    assert said == {
        "a.jpg": ("2018-10-09", False, "", ()),
        "b.jpg": ("2015-03-14T13:11:00", True, "Harbour days", ("Zoë",)),
    }
    assert library.skipped() == [] and index(library, folder).read == 0


@pytest.mark.parametrize("name", ["iCloud Photos Part {} of 2", "iCloud Fotos Teil {} von 2"])
def test_namesakes_in_two_parts_keep_their_own_rows_and_albums(library, folder, name):
    one = part(folder, 1, row("a.jpg"), row("b.jpg", hidden="yes"), name=name)
    two = part(folder, 2, row("a.jpg", OCTOBER), row("b.jpg", OCTOBER), row("c.jpg", OCTOBER), name=name)
    album(one, "Autumn", "a.jpg", "c.jpg")
    album(one, "Either", "a.jpg")
    album(one, "Hidden", "b.jpg")
    index(library, folder)
    assert {path: (each.taken, each.album, each.keywords) for path, each in by_path(library).items()} == {
        one / "a.jpg": ("2015-03-14", "", ()),
        two / "a.jpg": ("2018-10-09", "Autumn", ()),
        two / "b.jpg": ("2018-10-09", "", ()),
        two / "c.jpg": ("2018-10-09", "Autumn", ()),
    }
    assert "Either.csv" in library.skipped()[0][1]


def test_a_hidden_photo_takes_its_clip_and_edit_along_whichever_list_hides_it(library, folder, indexed):
    photos = part(folder, 1, row("open.jpg"), row("IMG_0002.jpg"))
    (photos / "Photo Details-1.csv").write_text(HEADER + row("IMG_0001.jpg", hidden="yes"))
    album(photos, "Hidden", "IMG_0002.jpg")
    for name in ("IMG_0001.jpg", "IMG_E0001.jpg", "unlisted.jpg"):
        photo(photos / name)
    clip(photos / "IMG_0001-1.MOV")
    assert indexed().keys() == {"open.jpg", "unlisted.jpg"}


def test_hidden_photos_that_got_in_before_the_list_came_are_erased(library, folder, indexed):
    secret = photo(folder / "Renamed/b.jpg", ImageDescription="zeppelin")
    photo(folder / "Renamed/a.jpg")
    indexed()
    secret.with_name("Photo Details.csv").write_text(HEADER + row("b.jpg", hidden="yes"))
    assert list(indexed()) == ["a.jpg"] and not traces(library, "zeppelin")


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\0junk", f"{HEADER}a.jpg,x,no".encode(), b"imgName,seen\n"],
)
def test_with_an_unreadable_list_nothing_is_taken_from_its_folder(library, folder, indexed, content):
    photos = part(folder, 1, row("a.jpg", hidden="yes"))
    (photos / "Photo Details.csv").write_bytes(content)
    part(folder, 2, row("b.jpg"))
    assert list(indexed()) == ["b.jpg"] and "Photo Details.csv" in dict(library.skipped())[photos]


def test_a_part_that_is_still_being_unpacked_gives_nothing(library, folder, indexed):
    (part(folder, 1, row("a.jpg", hidden="yes")) / "Photo Details.csv").unlink()
    part(folder, 2, row("b.jpg"))
    assert list(indexed()) == ["b.jpg"] and "lacks its Photo Details.csv" in library.skipped()[0][1]


def test_a_title_above_the_list_of_a_renamed_export_lets_no_hidden_photo_in(library, folder, indexed):
    photo(folder / "a.jpg"), photo(folder / "b.jpg")
    (folder / "Photo Details.csv").write_text(f"My photos,,\n{HEADER}{row('b.jpg', hidden='yes')}")
    assert list(indexed()) == ["a.jpg"]


def test_a_table_of_ones_own_with_that_name_changes_nothing(library, folder, indexed):
    photo(folder / "a.jpg").with_name("photo details.csv").write_text("File,Who\na.jpg,Anna\n")
    assert list(indexed()) == ["a.jpg"] and library.skipped() == []


def test_a_dropped_export_keeps_its_lists(library, folder):
    photos = part(folder, 1, row("a.jpg"), row("b.jpg", hidden="yes"))
    for name in ("Photo Details.csv", "a.jpg", "b.jpg"):
        copy_in(library, photos / name, str((photos / name).relative_to(folder)))
    index(library, library.dropped)
    assert list(by_name(library)) == ["a.jpg"]


@settings(derandomize=True)
@given(st.datetimes(datetime(2001, 1, 1), datetime(2024, 1, 1)), st.sampled_from(["%I", "%H"]))
def test_any_time_is_read_back(time, hour):
    assert icloud.time_of(time.strftime(f"%A %B %d,%Y {hour}:%M %p GMT")) == f"{time:%Y-%m-%dT%H:%M}:00Z"


@settings(derandomize=True)
@given(st.text() | st.from_regex(r"\w+ (May|Mai) \d\d?,\d{4} \d\d?:\d\d (AM|PM) (GMT|PST)", fullmatch=True))
def test_any_text_gives_a_possible_time_or_none(text):
    assert datetime.fromisoformat(icloud.time_of(text) or "2000-01-01").year >= 1826
