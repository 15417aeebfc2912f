import pytest

from tests.albums.making import clip, index
from tests.scripted import PHOTOS, SURE

CLIPS = {"VID_20190714_110000.mp4": 12, "VID_20220101_110000.mp4": 2, "VID_20220102_110000.mp4": 3}


@pytest.fixture
def say(scripted):
    for (name, seconds), colour in zip(CLIPS.items(), ("red", "green", "blue"), strict=True):
        clip(scripted.folder / name, [(colour, seconds)])
    scripted.models.photos = PHOTOS | {name: (None, None, {"owl": SURE} if "2019" in name else {}) for name in CLIPS}
    scripted.models.moments = lambda phrase, videos: dict.fromkeys(videos, 7.5)
    index(scripted.library, scripted.folder)
    return scripted.chat()


def test_photos_and_videos_are_counted_apart(say):
    photos, videos = (say(f"count | how many [unit {unit}] from [time 2019]") for unit in ("photos", "videos"))
    assert (photos.value, photos.text) == ("1", "1 photo from 2019, and 1 video.")
    assert videos.value == "1"
    assert [(path.name, second) for path, second in videos.moments] == [("VID_20190714_110000.mp4", 0)]


@pytest.mark.parametrize(
    ("message", "value", "said"),
    [
        ("when | which [unit year] has the [rank most] [by videos]", "2022", "2 videos"),
        ("table | [by videos] per [unit year]", "2019, 2022", "2022: 2"),
        ("than | [rank more] [by videos] in {a [time 2019]} than in {b [time 2020]}", "yes", "2020: 0 videos"),
        ("when | which [unit year] has the [rank most] [by cake]", "2020", "1 photo"),
        ("when | when was my [rank longest] [file video]", "2019-07-14", ""),
        ("length | how long is the [see owl] [file video]", "12", "12 seconds"),
        ("count | how many [file videos] [file longer than 10 seconds]", "1", ""),
    ],
)
def test_values(say, message, value, said):
    answer = say(message)
    assert answer.value == value and said in answer.text


def test_a_follow_up_stays_at_the_moment(scripted, say):
    assert say("when | when did I see [see an owl]").moments[0][1] == 7.5
    scripted.library.corrections.add("person", [1], "Tom")
    assert say("when | what [unit year] was [ref that]").moments[0][1] == 7.5
