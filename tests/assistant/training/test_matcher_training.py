import gzip
import json
import random

import pytest

from assistant.second_look.matcher import WEIGHTS, Matcher
from assistant.training import matcher
from assistant.training.matcher_benchmarks import MemexQA, Visual7WImage, answer_pairs, scene_pairs
from assistant.training.matcher_pairs import caption_pairs, occasion_pairs, region_pairs
from pretrained.errors import LookbackError
from pretrained.minilm import MiniLM
from scene_graph.scene import Fact

THINGS = ["kite", "cake", "drum", "boat", "lamp", "sled", "vase", "harp"]


def write_memexqa(folder, questions=80):
    """The last question, of the user "secret", is the test set."""
    albums, asked = [], []
    for number in range(questions):
        thing, user = THINGS[number % 8], "secret" if number == questions - 1 else "open"
        albums.append(
            {
                "album_id": number,
                "flickr_user_id": user,
                "album_title": f"{user} day {number}",
                "album_when": "on May 1 2010",
                "album_where": None,
                "photo_ids": [str(number)],
                "photo_titles": ["IMG"],
                "photo_captions": [f"guest {number} brought a {thing} ."],
            }
        )
        asked.append(
            {
                "question_id": number,
                "flickr_user_id": user,
                "question": f"What did {user} guest {number} bring?",
                "answer": thing,
                "multiple_choices_4": [THINGS[(number + step) % 8] for step in range(4)],
                "album_ids": [str(number)],
                "evidence_photo_ids": [str(number)],
            }
        )
    (folder / "album_info.json").write_text(json.dumps(albums))
    (folder / "qas.json").write_text(json.dumps(asked))
    (folder / "test_question.ids").write_bytes(f"\ufeff{questions - 1}\r\n\r\n".encode())


def test_memexqa_test_questions_and_their_users_stay_out(tmp_path):
    write_memexqa(tmp_path, 3)
    memexqa = MemexQA(tmp_path)
    pairs = [*memexqa.title_pairs(), *memexqa.question_pairs()]
    assert len(pairs) == 6
    assert not any("secret" in pair.question for pair in pairs)
    assert (pairs[3].answer, pairs[3].sentence) == ("kite", "guest 0 brought a kite .")


def test_held_out_captions_are_only_tested_on(tmp_path):
    asked = [{"question": "What is the man holding?", "answer": "kite"}, {"question": "Is it?", "answer": "yes"}]
    row = {"image_id": 1, "held_out": True, "captions": ["A man on a beach.", "He flies kites."], "qas": asked}
    path = tmp_path / "captions.jsonl.gz"
    path.write_bytes(gzip.compress(f"\ufeff{json.dumps(row)}\r\n\r\n".encode()))
    assert [(pair.split, pair.sentence) for pair in caption_pairs(path)] == [("test", "He flies kites.")] * 2


def test_regions_of_visual7w_val_and_test_images_stay_out(tmp_path):
    path = tmp_path / "regions.csv"
    path.write_text('image_id,caption,scene_graph\n1,a red bus,"( bus , is , red )"\n2,b,"( cat , on , mat )"\n')
    assert [(pair.question, pair.answer) for pair in region_pairs(path, {2}, random.Random(0))] == [
        ("What color is the bus?", ""),
        ("What color is the bus?", "red"),
    ]


def test_only_visual7w_train_images_give_pairs(tmp_path):
    images = []
    for number, split in enumerate(["train", "val", "test"]):
        asked = {"type": "when", "question": "When was this taken?", "answer": split, "multiple_choices": ["Noon."]}
        images.append(Visual7WImage(image_id=number, filename=split, split=split, qa_pairs=[asked]))
        (tmp_path / split).touch()
    scenes = list(scene_pairs(images, tmp_path, lambda _: [Fact("weather", "sunny"), Fact("people", "a man")]))
    assert [(pair.answer, pair.sentence) for pair in scenes] == [
        ("train", "The weather is sunny."),
        ("", "The weather is sunny."),
    ]
    assert [pair.sentence for pair in answer_pairs(images, random.Random(0))] == ["train"]


def test_a_held_out_thing_is_never_trained_on():
    splits = {}
    for pair in occasion_pairs(random.Random(0)):
        assert splits.setdefault(pair.sentence, pair.split) == pair.split
    assert set(splits.values()) == {"train", "val", "test"}


def test_a_wrong_folder_is_explained(job, tmp_path):
    with pytest.raises(LookbackError, match="or a MemexQA folder"):
        matcher.train(job)


@pytest.mark.models
def test_a_memexqa_folder_tunes_the_shipped_weights(job, tmp_path, monkeypatch):
    write_memexqa(tmp_path)
    monkeypatch.setattr(matcher, "occasion_pairs", lambda _: [])
    output = job.output
    figures = matcher.train(job)
    assert figures["album text, option: matcher"] > 80
    assert output.read_bytes() != WEIGHTS.read_bytes()
    assert Matcher(MiniLM(), output).score("What did Ann bring?", ["It rains.", "Ann brought a kite."]).argmax() == 1
