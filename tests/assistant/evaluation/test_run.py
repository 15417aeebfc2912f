import json

import pytest

from assistant.evaluation.benchmarks import aokvqa, cocoqa, memexqa, visual7w, vqa
from assistant.evaluation.run import run
from assistant.evaluation.settings import SecondLook, Settings, Weights
from assistant.readers.choice import choose
from pretrained.errors import LookbackError
from tests import downloads
from tests.colour_models import colour_toolbox

CHAT = Settings(Weights.CHAT)
FIGURES = ("n", "first", "within_two", "next_best", "by_type")


@pytest.fixture
def toolbox(tmp_path):
    return colour_toolbox(tmp_path / "cache")


@pytest.fixture
def telling(tmp_path):
    return visual7w.load(downloads.telling(tmp_path / "data"))


@pytest.fixture
def evaluate(toolbox, tmp_path):
    def evaluate(benchmark, settings=CHAT, out="out", on_progress=lambda done, total: None, **options):
        return run(benchmark, toolbox, settings, tmp_path / out, on_progress, **options)

    return evaluate


def test_visual7w_writes_the_toolkits_file_and_a_page_of_misses(evaluate, telling, tmp_path):
    report = evaluate(telling)

    assert (report["n"], report["first"], report["random_second"]) == (12, 50, 66.7)
    results = json.loads((tmp_path / "out" / "result_visual7w-telling_mc.json").read_bytes())
    assert results[0] == {"qa_id": 0, "question": "What colour?", "candidates": [{"answer": "Red."}]}
    assert json.loads((tmp_path / "out" / "report.json").read_bytes()) == report
    page = (tmp_path / "out" / "misses.html").read_text(encoding="utf-8")
    assert page.count("data:image/jpeg") == page.count("When was &lt;b&gt;this") == 6


def test_only_misses_get_a_second_look(evaluate, telling, toolbox):
    evaluate(telling)

    assert len(toolbox.smolvlm.seen) == 6


def test_the_prior_is_learned_from_train_and_only_when_fitted(evaluate, telling):
    fitted, chat = evaluate(telling, Settings()), evaluate(telling)

    assert "prior" in fitted["readers"]["first"] and "prior" not in chat["readers"]["first"]
    assert fitted["within_two"] == 100
    assert fitted["no_image"] >= 50


def test_the_prior_never_learns_from_the_questions_asked(evaluate, telling, tmp_path):
    report = evaluate(visual7w.load(tmp_path / "data", "train"), Settings())

    assert report["weights"] == "chat"


def test_pointing_chooses_among_boxes_by_their_pixels(evaluate, tmp_path):
    report = evaluate(visual7w.load(downloads.pointing(tmp_path / "data")))

    assert report["by_type"]["which"]["first"] == 100
    results = json.loads((tmp_path / "out" / "result_visual7w-pointing_mc.json").read_bytes())
    assert [row["candidates"] for row in results] == [[{"answer": box}] for box in (70, 71, 72)]


@pytest.mark.parametrize("second_look", SecondLook)
def test_a_pointing_miss_is_tried_again_with_another_box(evaluate, tmp_path, second_look):
    file = downloads.pointing(tmp_path / "data") / "dataset_v7w_pointing.json"
    downloads.edit(file, lambda data: data["images"][0]["qa_pairs"][0].update(answer=73, multiple_choices=[70]))

    report = evaluate(visual7w.load(file), Settings(second_look=second_look))

    assert (report["first"], report["within_two"]) == (66.7, 100)


def test_memexqa_writes_the_official_answers_and_counts_missing_photos(evaluate, tmp_path):
    report = evaluate(memexqa.load(downloads.memexqa(tmp_path / "data")), Settings())

    assert json.loads((tmp_path / "out" / "answers.json").read_bytes()) == {"1": 2, "2": 1, "3": 3}
    assert (report["first"], report["evidence_at_1"], report["missing_photos"]) == (100, 100, 1)
    assert "not a MemexQA score" in report["notes"][0]


def test_vqa_is_answered_in_the_readers_own_words(evaluate, tmp_path):
    report = evaluate(vqa.load(downloads.vqa(tmp_path / "data")))

    assert (report["first"], report["within_two"], report["next_best"]) == (50, 100, 50)


def test_aokvqa_runs(evaluate, tmp_path):
    assert evaluate(aokvqa.load(downloads.aokvqa(tmp_path / "data")))["first"] == 100


def test_the_paper_look_asks_the_graph_alone(evaluate, telling, toolbox):
    report = evaluate(telling, Settings(Weights.CHAT, SecondLook.PAPER))

    assert report["readers"]["second"] == ["graph"]
    assert toolbox.smolvlm.seen == []


def test_the_runner_up_look_equals_its_baseline(evaluate, telling):
    report = evaluate(telling, Settings(Weights.CHAT, SecondLook.RUNNER_UP))

    assert (report["within_two"], report["gain"]) == (report["next_best"], 0)


def test_a_chosen_reader_takes_the_first_look_alone_and_the_others_join_the_second(
    evaluate, telling, toolbox, tmp_path
):
    report = evaluate(telling, Settings(), lead=choose("siglip", toolbox, tmp_path))

    assert (report["first"], report["readers"]["first"]) == (50, ["siglip"])
    assert {"siglip", "blip", "graph"} <= set(report["readers"]["second"])


def test_vqa_accuracy_counts_the_ten_answers(evaluate, tmp_path):
    def vote(data):
        for row, reds in zip(data["annotations"], (4, 2), strict=True):
            row.update(
                answer_type=f"{reds} votes", answers=[{"answer": "red"}] * reds + [{"answer": "x"}] * (10 - reds)
            )

    downloads.edit(downloads.vqa(tmp_path / "data") / "mscoco_val2014_annotations.json", vote)

    accuracy = evaluate(vqa.load(tmp_path / "data"))["measures"]["VQA accuracy"]
    assert accuracy == {"all": 80, "4 votes": 100, "2 votes": 60}


def test_cocoqa_is_scored_by_wups(evaluate, tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(downloads.wordnet(tmp_path / "wordnet")))
    report = evaluate(cocoqa.load(downloads.cocoqa(tmp_path / "data")))

    assert (report["first"], set(report["by_type"])) == (50, {"colour", "object"})
    # Red and paint meet at depth 1, two steps and one step up: 2 / (2 + 3).
    assert report["measures"]["WUPS 0.0"] == {"all": 70, "colour": 100, "object": 40}
    assert report["measures"]["WUPS 0.9"] == {"all": 52, "colour": 100, "object": 4}


def test_without_wordnet_cocoqa_says_how_to_get_it(evaluate, tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    report = evaluate(cocoqa.load(downloads.cocoqa(tmp_path / "data")))

    assert report["measures"] == {} and "wordnet-base" in report["notes"][1]


@pytest.mark.parametrize(("name", "text"), [("answers", "red\n"), ("types", "2\n7\n"), ("img_ids", "42\nx\n")])
def test_a_malformed_cocoqa_file_is_named(tmp_path, name, text):
    (downloads.cocoqa(tmp_path) / "test" / f"{name}.txt").write_text(text)

    with pytest.raises(LookbackError, match=f"{name}.txt"):
        cocoqa.load(tmp_path)


def test_a_killed_run_resumes_even_after_half_a_line(evaluate, telling, tmp_path):
    def kill(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate(telling, on_progress=kill)
    (journal,) = (tmp_path / "out" / "journal").iterdir()
    journal.write_bytes(journal.read_bytes()[:-9])

    resumed, whole = evaluate(telling), evaluate(telling, out="whole")

    assert resumed["resumed"] == 4
    assert [resumed[key] for key in FIGURES] == [whole[key] for key in FIGURES]


def test_shards_merge_into_the_whole(evaluate, telling):
    sizes = [evaluate(telling, Settings(), part=(number, 7))["n"] for number in range(1, 8)]

    merged, whole = evaluate(telling, Settings()), evaluate(telling, Settings(), out="whole")

    assert sizes == [2] * 6 + [0]
    assert merged["resumed"] == 12
    assert [merged[key] for key in FIGURES] == [whole[key] for key in FIGURES]


def test_other_settings_or_a_changed_question_are_not_resumed(evaluate, telling, toolbox, tmp_path):
    evaluate(telling)
    file = tmp_path / "data" / "dataset_v7w_telling.json"
    downloads.edit(file, lambda data: data["images"][0]["qa_pairs"][0].update(question="Which hue?"))

    assert evaluate(telling, lead=choose("siglip", toolbox, tmp_path))["resumed"] == 0
    assert evaluate(visual7w.load(file))["resumed"] == 11


def test_a_broken_image_is_named(evaluate, telling, tmp_path):
    (tmp_path / "data" / "images" / "v7w_3.jpg").write_bytes(b"not a JPEG")

    with pytest.raises(LookbackError, match=r"v7w_3\.jpg is not a readable image"):
        evaluate(telling)
