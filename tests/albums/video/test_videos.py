import io
import os
import signal
import struct

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import IFD, Base

from albums.files.decode import UnreadableError
from albums.photo import at_moments
from albums.video import clips
from albums.video.decoding import _camcorder_date
from albums.video.isolation import isolated
from tests.albums.making import Encoder, by_name, clip, exif_of, index, photo, takeout, traces

PARIS = "+48.8584+002.2945+035.000/"
APPLE = "com__apple__quicktime__"


@pytest.mark.parametrize(
    ("name", "metadata", "taken"),
    [
        ("a.mp4", {"creation_time": "2021-07-01T22:30:00Z", "location": PARIS}, "2021-07-02T00:30:00"),
        ("a.mp4", {"creation_time": "2021-07-01T12:30:00Z"}, "2021-07-01"),
        (
            "a.mov",
            {"creation_time": "2024-01-01T10:00:00Z", f"{APPLE}creationdate": "2019-02-12T15:27:12+0800"},
            "2019-02-12T15:27:12",
        ),
        ("VID_20200304_101112.mp4", {"creation_time": "2024-01-01T10:00:00Z"}, "2020-03-04T10:11:12"),
        ("a.mp4", {}, None),
    ],
)
def test_a_videos_date_is_the_local_wall_clock(library, folder, name, metadata, taken):
    clip(folder / name, **metadata)
    index(library, folder)
    video = by_name(library)[name]
    assert (video.kind, video.taken, video.duration) == ("video", taken, 2)


def test_a_gopro_writes_local_time():
    assert (
        clips.tags_of({"creation_time": "2019-11-18T15:45:32.000000Z", "handler_name": "GoPro AVC"}).taken
        == "2019-11-18T15:45:32"
    )


@settings(derandomize=True)
@given(st.dictionaries(st.sampled_from(["creation_time", "date", "location", "make"]), st.text("0123456789+-:.TZ/ x")))
def test_any_metadata_gives_a_possible_position_or_none(metadata):
    lat, lon = clips.tags_of(metadata).point or (0, 0)
    assert abs(lat) <= 90 and abs(lon) <= 180


def test_a_turned_video_is_shown_upright_and_takes_its_sidecar(library, folder):
    clip(folder / "a.mp4", rotation=-90)
    (folder / "a.mp4.json").write_bytes(takeout(1_600_000_000, (38.7139, -9.1394)))
    index(library, folder)
    video = by_name(library)["a.mp4"]
    image = library.picture(video).load()
    assert (video.width, video.height, video.place.town) == (48, 64, "Lisbon")
    assert image.size == (48, 64) and min(image.getpixel((24, 2))) > 200  # the bar has gone to the top


def test_five_seconds_are_found_and_a_still_minute_is_one_frame(library, folder):
    clip(folder / "a.mp4", [("red", 60), ("blue", 5), ("red", 20)])
    index(library, folder, encoder := Encoder())
    video, blue = by_name(library)["a.mp4"], encoder.embed_images([Image.new("RGB", (8, 8), "blue")])[0]
    assert encoder.images == 3 + 1
    ((found, cosine),) = library.similar("pixels", "fake", blue, None, 5)
    moments = library.moments("fake", blue, [found])
    assert cosine > 0.7 and 60 <= moments[video.id] < 65
    assert library.picture(at_moments([video], moments)[0]).load().getpixel((40, 20))[2] > 200


@pytest.mark.parametrize("kept", [0.1, 0.7])
def test_a_half_copied_clip_is_listed_and_the_rest_goes_on(library, folder, kept):
    whole = clip(
        folder / "a.mp4", [(tuple(np.random.default_rng(n).integers(0, 255, 3)), 1) for n in range(60)]
    ).read_bytes()
    (folder / "a.mp4").write_bytes(whole[: int(kept * len(whole))])
    photo(folder / "b.jpg")
    index(library, folder)
    assert list(by_name(library)) == ["b.jpg"] and "damaged video" in library.skipped()[0][1]


def test_a_playlist_under_a_videos_name_opens_no_other_file(library, folder):
    clip(folder / "real.mp4")
    (folder / "list.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    index(library, folder)
    assert list(by_name(library)) == ["real.mp4"]


@pytest.mark.parametrize(("function", "arguments"), [("time.sleep", (60,)), ("os.abort", ())])
def test_a_decoder_that_hangs_or_crashes_costs_only_its_file(function, arguments):
    with pytest.raises(UnreadableError):
        isolated(function, *arguments, seconds=3)
    assert isolated("os.getpid", seconds=60) != os.getpid()


def test_a_live_photos_clip_is_no_second_item(library, folder):
    identifier, exif = "9B539AB8-A668-4FA6-9207-EB653A5E7E3C", exif_of("2021-04-10T11:44:00")
    entry = struct.pack(">HHHII", 1, 17, 2, 37, 28)
    exif[IFD.Exif][Base.MakerNote] = b"Apple iOS\0\0\1MM" + entry + identifier.encode() + b"\0"
    photo(folder / "IMG_1.jpg", "2021-04-10T11:00:00")
    photo(folder / "wedding.jpg")
    Image.new("RGB", (8, 8)).save(folder / "IMG_2.jpg", exif=exif)
    clip(folder / "IMG_1.MOV")
    clip(folder / "other" / "renamed.mov", [("green", 2)], **{f"{APPLE}content__identifier": identifier})
    clip(folder / "wedding.mp4", [("blue", 20)])
    assert (index(library, folder).photos, library.skipped()) == (4, [])
    assert set(by_name(library)) == {"IMG_1.jpg", "IMG_2.jpg", "wedding.jpg", "wedding.mp4"}
    (folder / "IMG_1.jpg").unlink()
    index(library, folder)
    assert "IMG_1.MOV" in by_name(library) and library.counts().videos == 2


def test_forgetting_erases_a_videos_frames(library, folder):
    clip(folder / "a.mp4", title="rendezvous")
    index(library, folder)
    assert library.forget(folder) == 1
    assert not library.store.value("SELECT count(*) FROM frames") and not traces(library, "rendezvous")


@pytest.mark.parametrize("codec", ["libx265", "mpeg4"])
def test_what_is_played_starts_at_the_moment_and_holds_no_metadata(tmp_path, codec):
    path = clip(tmp_path / "a.mp4", [("red", 4), ("blue", 4)], codec=codec, sound=True, location=PARIS, title="secret")
    kind, *pieces = clips.playable(path, 5.0)
    content = b"".join(pieces)
    with av.open(io.BytesIO(content)) as played:
        frames = [frame.to_image() for frame in played.decode(video=0)]
    assert kind.endswith(b',opus"') and b"secret" not in content and b"48.85" not in content
    assert len(frames) == 12 and frames[0].getpixel((40, 20))[2] > 200


def test_a_short_clip_from_another_year_is_no_live_photo(library, folder):
    photo(folder / "DSC_7.jpg", "2018-02-12T11:00:00")
    clip(folder / "DSC_7.mp4", creation_time="2020-05-01T12:30:00Z")
    assert index(library, folder).photos == 2


def test_a_camcorders_date_may_follow_other_tags(tmp_path):
    (tmp_path / "a.mts").write_bytes(b"MDPM" + bytes.fromhex("03 1313100000 1844201904 1924222400"))
    assert _camcorder_date(tmp_path / "a.mts") == {"camcorder": "2019-04-24T22:24:00"}


def test_tags_that_are_not_utf8_cost_no_video(library, folder):
    path = clip(folder / "a.mp4", title="Harbour caf_", make="Caf_")
    path.write_bytes(path.read_bytes().replace(b"af_", b"af\xe9"))
    index(library, folder)
    assert by_name(library)["a.mp4"].caption == "Harbour caf"


@pytest.mark.parametrize("step", ["probe", "scenes"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_clip_whose_decoder_was_stopped_is_read_at_the_next_scan(library, folder, monkeypatch, step, number):
    clip(folder / "a.mp4")
    photo(folder / "b.jpg")
    with monkeypatch.context() as patch:
        patch.setattr(clips, step, lambda *_: isolated("signal.raise_signal", number, seconds=60))
        index(library, folder)
    index(library, folder)
    assert (library.counts().videos, library.counts().searchable, library.skipped()) == (1, 2, [])


def test_of_a_repeated_tag_the_last_value_counts():
    times = "2024-01-01T10:00:00.000000Z;2021-07-01T12:30:00Z"
    tags = clips.tags_of({"creation_time": times, "title": "Sea; sand"})
    assert (tags.taken, tags.titles) == ("2021-07-01T12:30:00Z", ["Sea; sand"])
