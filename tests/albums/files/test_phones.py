import pytest

from tests.albums.making import clip, dng, listing, names, photo, takeout, xmp_of

PXL, TAKEN, STAND_IN = "PXL_20250126_104931991", "2025-01-26T11:49:31", "2002:12:08 12:00:00"


@pytest.mark.parametrize(
    ("shown", "others"),
    [
        (".MP.jpg", [".MP"]),
        (".MP.jpg", [".MP.mp4", ".dng", ".MP~2.jpg", ".MP-edited.jpg"]),
        (".RAW-01.COVER.jpg", [".RAW-02.ORIGINAL.dng"]),
        (".RAW-01.MP.COVER.jpg", [".RAW-01.MP", ".RAW-02.ORIGINAL.dng"]),
        (".NIGHT.RAW-01.COVER.jpg", [".NIGHT.RAW-02.ORIGINAL.dng"]),
        (".PORTRAIT.jpg", [".PORTRAIT.ORIGINAL.jpg"]),
        (".LONG_EXPOSURE-01.COVER.jpg", [".LONG_EXPOSURE-02.ORIGINAL.jpg"]),
    ],
)
def test_a_pixels_files_of_one_shot_count_once(library, folder, indexed, shown, others):
    for ending in others:
        path = folder / f"{PXL}{ending}"
        if path.suffix == ".dng":
            dng(path, "2025-01-26T11:49:33")
        elif path.suffix == ".jpg":
            photo(path, TAKEN)
        else:
            clip(folder / "clip.mp4", creation_time="2025-01-26T10:49:33Z").rename(path)
    photo(folder / f"{PXL}{shown}", TAKEN)
    photo(folder / "PXL_20250126_104931992.MP.jpg", TAKEN)
    indexed()
    assert sorted(names(library, library.select())) == [f"{PXL}{shown}", "PXL_20250126_104931992.MP.jpg"]
    assert library.counts().videos == 0


def test_androids_stand_in_date_is_no_date(folder, indexed):
    photo(folder / "IMG_20170201_101500.jpg", DateTimeDigitized=STAND_IN)
    photo(folder / "IMG_20170202_101500.jpg", STAND_IN)
    photo(folder / "passed on.jpg", "2017-02-03T10:15:00").with_suffix(".json").write_bytes(takeout(1_039_345_200))
    photo(folder / "bare.jpg", STAND_IN)
    photo(folder / "real.jpg", "2002-12-08T12:00:41")
    assert [each.taken for each in indexed().values()] == [
        "2002-12-08T12:00:41",
        *(f"2017-02-0{day}T10:15:00" for day in (1, 2, 3)),
        None,
    ]


@pytest.mark.parametrize(
    ("make", "text", "is_in_xmp", "is_caption"),
    [
        ("HUAWEI", "_cuva", True, False),
        ("HUAWEI", "smart", True, False),
        ("HUAWEI", "oznorWO", True, False),
        ("HUAWEI", "zyx_new", False, False),
        ("HONOR", "ptfbty", False, False),
        ("motorola", "HELLOMOTO", False, False),
        ("HUAWEI", "Harbour", False, True),
        ("HUAWEI", "at the harbour", False, True),
        ("HUAWEI", "harbour", True, True),
        ("Canon", "smart", False, True),
    ],
)
def test_a_phones_mode_is_no_caption(folder, indexed, make, text, is_in_xmp, is_caption):
    packet = xmp_of(listing("dc:description", text)) if is_in_xmp else b""
    photo(folder / "a.jpg", Make=make, ImageDescription=text, xmp=packet)
    assert indexed()["a.jpg"].caption == (text if is_caption else None)
