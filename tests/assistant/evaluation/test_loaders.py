import json
import shutil
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant.evaluation.benchmarks import aokvqa, memexqa, visual7w, vqa
from assistant.evaluation.benchmarks.benchmark import sample, shard
from pretrained.errors import LookbackError
from tests import downloads

TELLING = "dataset_v7w_telling.json"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def test_visual7w_shuffles_the_options_the_same_way_each_time(tmp_path):
    benchmark = visual7w.load(downloads.telling(tmp_path))

    assert {case.type for case in benchmark.cases} == set(downloads.TELLING_TYPES)
    assert len({case.options.index(case.answer) for case in benchmark.cases}) > 2
    assert benchmark.cases == visual7w.load(tmp_path).cases
    assert len(benchmark.lessons) == 12
    assert not {case.id for case in benchmark.lessons} & {case.id for case in benchmark.cases}


def test_a_folder_gives_telling_and_pointing_and_a_file_gives_one(tmp_path):
    downloads.pointing(downloads.telling(tmp_path))

    assert len(visual7w.load(tmp_path).cases) == 15
    assert {case.type for case in visual7w.load(tmp_path / "dataset_v7w_pointing.json").cases} == {"which"}


def test_published_figures_stand_only_beside_the_official_set(tmp_path, monkeypatch):
    assert not visual7w.load(downloads.telling(tmp_path)).published
    monkeypatch.setattr(visual7w, "OFFICIAL_TELLING_TEST", 12)
    assert list(visual7w.load(tmp_path).published.values()) == [74.4]


def test_memexqa_finds_photos_anywhere_and_reads_every_channel(tmp_path):
    benchmark = memexqa.load(downloads.memexqa(tmp_path))
    case = benchmark.cases[0]

    assert [(case.id, case.type) for case in benchmark.cases] == [("1", "what"), ("2", "when"), ("3", "where")]
    assert [source.path is not None for source in case.sources] == [True, True, True, False]
    assert benchmark.missing_photos == 1
    assert case.sources[0].texts == ("Zoo", "on May 04 2007", "Tom & Ann", "we saw a lion")
    assert case.exhibits()[0].day == date(2007, 5, 4)
    assert case.evidence == {3}
    assert [case.id for case in memexqa.load(tmp_path, "val").cases] == ["4"]


def test_files_saved_on_windows_read_the_same(tmp_path):
    clean = memexqa.load(downloads.memexqa(tmp_path)).cases
    (tmp_path / "test_question.ids").write_bytes(b"\xef\xbb\xbf1\r\n\r\n2 \r\n3")
    (tmp_path / "qas.json").write_bytes(b"\xef\xbb\xbf" + (tmp_path / "qas.json").read_bytes())

    assert memexqa.load(tmp_path).cases == clean


def test_a_linked_image_folder_is_followed_and_a_loop_is_not(tmp_path):
    folder = downloads.telling(tmp_path / "download")
    shutil.move(folder / "images", tmp_path / "elsewhere")
    (folder / "images").symlink_to(tmp_path / "elsewhere")
    (folder / "loop").symlink_to(folder)

    assert visual7w.load(folder).missing_photos == 0


@pytest.mark.parametrize(
    ("loader", "file"),
    [(visual7w, "dataset.json"), (memexqa, "qas.json"), (vqa, "val_questions.json"), (aokvqa, "aokvqa_")],
)
def test_a_wrong_folder_names_the_file_that_it_lacks(tmp_path, loader, file):
    with pytest.raises(LookbackError, match=file):
        loader.load(tmp_path)
    with pytest.raises(LookbackError, match="not a folder"):
        loader.load(tmp_path / "nowhere")


def test_visual7w_without_images_or_questions_says_so(tmp_path):
    downloads.telling(tmp_path)
    with pytest.raises(LookbackError, match="no val questions"):
        visual7w.load(tmp_path, "val")
    shutil.rmtree(tmp_path / "images")
    with pytest.raises(LookbackError, match="Unpack the images"):
        visual7w.load(tmp_path)


@pytest.mark.parametrize(
    ("loader", "make", "file", "change", "message"),
    [
        (
            visual7w,
            downloads.telling,
            TELLING,
            lambda data: data["images"][1]["qa_pairs"][0].pop("answer"),
            r"images\[1\].qa_pairs\[0\].answer",
        ),
        (
            visual7w,
            downloads.telling,
            TELLING,
            lambda data: data["images"][1]["qa_pairs"][0].update(qa_id=0),
            "qa_id: 0 occurs 2 times",
        ),
        (visual7w, downloads.pointing, "dataset_v7w_pointing.json", lambda data: data["boxes"].pop(), "box 73"),
        (memexqa, downloads.memexqa, "qas.json", lambda data: data[0].update(answer="?"), "answer of question_id 1"),
        (memexqa, downloads.memexqa, "qas.json", lambda data: data[0].update(album_ids=["7"]), "album_ids"),
        (memexqa, downloads.memexqa, "album_info.json", lambda data: data[0]["photo_tags"].pop(), "photo_tags"),
        (aokvqa, downloads.aokvqa, "aokvqa_v1p0_val.json", lambda data: data[0]["choices"].pop(), "correct_choice_idx"),
        (
            vqa,
            downloads.vqa,
            "mscoco_val2014_annotations.json",
            lambda data: data["annotations"].pop(),
            "question_id 2",
        ),
    ],
)
def test_a_malformed_record_names_the_file_and_the_field(tmp_path, loader, make, file, change, message):
    downloads.edit(make(tmp_path) / file, change)

    with pytest.raises(LookbackError, match=f"{file}: .*{message}"):
        loader.load(tmp_path)


def test_a_cut_off_file_is_named(tmp_path):
    (downloads.telling(tmp_path) / TELLING).write_text('{"images": [')

    with pytest.raises(LookbackError, match=f"{TELLING} is not valid JSON"):
        visual7w.load(tmp_path)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_value_in_a_pointing_field_loads_or_gets_a_message(tmp_path, data):
    file = downloads.pointing(tmp_path) / "dataset_v7w_pointing.json"
    content = json.loads(file.read_bytes())
    record = data.draw(st.sampled_from([content["boxes"][0], content["images"][0]["qa_pairs"][0]]))
    record[data.draw(st.sampled_from(sorted(record)))] = data.draw(JSON)
    downloads.write(file, content)

    try:
        assert all(case.answer in case.options for case in visual7w.load(tmp_path).cases)
    except LookbackError as error:
        assert file.name in str(error)


def test_samples_are_seeded_and_nested_and_shards_keep_an_image_together(tmp_path):
    cases = visual7w.load(downloads.telling(tmp_path)).cases
    parts = [shard(sample(cases, None), number, 4) for number in (1, 2, 3, 4)]

    assert sample(cases, 5) == sample(cases[::-1], 5) != list(cases[:5])
    assert set(sample(cases, 5)) < set(sample(cases, 8))
    assert sorted(case.id for part in parts for case in part) == sorted(case.id for case in cases)
    assert sum(len({case.group for case in part}) for part in parts) == 6
