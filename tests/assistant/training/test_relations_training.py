import json

import pytest
from safetensors import safe_open

from assistant.training import relations
from assistant.training.relations_data import read_scenes
from pretrained.errors import LookbackError


def write_vrd(folder, images=60):
    """A cup is above or below a table, so only the boxes tell the predicate."""
    table = {"category": 1, "bbox": [40, 60, 0, 200]}
    annotations = {}
    for number in range(images):
        top = 70 * (number % 2) + number % 7
        cup = {"category": 0, "bbox": [top, top + 20, number, number + 20]}
        annotations[f"{number}.jpg"] = [{"subject": cup, "predicate": number % 2, "object": table}]
    files = {"objects": ["cup", "table"], "predicates": ["above", "below"]}
    for split in ("train", "test"):
        files[f"annotations_{split}"] = annotations
        files[f"{split}_image_metadata"] = {name: {"width": 200, "height": 100} for name in list(annotations)[:-1]}
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content), encoding="utf-8-sig")


def test_boxes_become_shares_even_where_the_size_is_missing(tmp_path):
    write_vrd(tmp_path)
    scenes = read_scenes(tmp_path, "train")
    assert scenes[0].boxes == [(0, 0, 0.1, 0.2), (0, 0.4, 1, 0.6)]
    assert max(max(box) for box in scenes[-1].boxes) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("annotations_train.json", '{"a.jpg": [{"predicate": 0}]}', r"train.json: a.jpg\[0\].subject"),
        ("annotations_train.json", "{}", "at least two images"),
        ("objects.json", '["cup"]', "has no name"),
        ("predicates.json", "[", "predicates.json"),
    ],
)
def test_a_broken_file_is_named(tmp_path, name, content, message):
    write_vrd(tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(LookbackError, match=message):
        read_scenes(tmp_path, "train")


def test_a_wrong_folder_is_named(job, tmp_path):
    with pytest.raises(LookbackError, match=r"Could not read .*objects\.json"):
        relations.train(job)


@pytest.mark.models
def test_training_learns_from_geometry_what_the_labels_cannot_tell(job, tmp_path):
    write_vrd(tmp_path)
    figures = relations.train(job)
    assert figures["test, commonest predicate for the labels"] == 50
    assert figures["test"] > 90
    with safe_open(job.output, "pt") as file:
        assert json.loads(file.metadata()["predicates"]) == ["above", "below"]
