"""The real face code. LOOKBACK_TEST_FACES names a folder with YuNet's file and val/, for the test on real faces."""

import importlib.util
import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from PIL import Image, ImageDraw, ImageFilter
from typer.testing import CliRunner

from pretrained.faces import CLEAR, DLIB, LANDMARKS, SFACE, VARIABLE, YUNET, FaceModel
from ui.cli.main import cli

DLIB_MODELS = Path(importlib.util.find_spec("face_recognition_models").origin).parent / "models"
SHAPES = {"data": [1, 3, 112, 112], "fc1": [1, 128]}
POINTS = [(125, 140), (195, 140), (160, 185), (132, 220), (188, 220)]


def drawn_face():
    image = Image.new("RGB", (320, 320), "steelblue")
    draw = ImageDraw.Draw(image)
    draw.ellipse((72, 35, 248, 230), "#3a2615")
    draw.ellipse((85, 70, 235, 268), "#e0b090")
    for x, y in POINTS[:2]:
        draw.ellipse((x - 22, y - 14, x + 22, y + 12), "#b8886c")
        draw.ellipse((x - 15, y - 6, x + 15, y + 6), "white")
        draw.ellipse((x - 7, y - 7, x + 7, y + 7), "#201008")
        draw.arc((x - 25, y - 24, x + 25, y), 200, 340, "#3a2615", 6)
    draw.ellipse((144, 184, 176, 196), "#905c48")
    draw.ellipse((130, 214, 190, 228), "#90383c")
    return image.filter(ImageFilter.GaussianBlur(1.5))


def write_made_sface(file):
    """It has SFace's input and output, and knows nothing."""
    weights = numpy_helper.from_array(np.random.default_rng(0).normal(size=(128, 3 * 7 * 7)).astype("f4"), "weights")
    nodes = [
        helper.make_node("AveragePool", ["data"], ["pooled"], kernel_shape=[16, 16], strides=[16, 16]),
        helper.make_node("Flatten", ["pooled"], ["flat"]),
        helper.make_node("Gemm", ["flat", "weights"], ["fc1"], transB=1),
    ]
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name, shape in SHAPES.items()]
    graph = helper.make_graph(nodes, "made", *ends, [weights])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), file)


def script_yunet(folder, monkeypatch):
    """Returns the list of what it will detect."""
    (folder / YUNET).write_bytes(b"scripted")
    rows = []
    detector = SimpleNamespace(detect=lambda canvas: (1, rows))
    monkeypatch.setattr(cv2, "FaceDetectorYN", SimpleNamespace(create=lambda *_: detector))
    return rows


def test_sface_gets_an_aligned_crop_wherever_the_face_is(tmp_path, monkeypatch):
    write_made_sface(tmp_path / SFACE)
    rows = script_yunet(tmp_path, monkeypatch)
    model, seen = FaceModel(tmp_path), []
    for left in (0, 300):
        photo = Image.new("RGB", (640, 480))
        photo.paste(drawn_face(), (left, 0))
        rows[:] = [np.r_[85 + left, 70, 150, 198, np.add(POINTS, (left, 0)).ravel(), 0.95]]
        seen += model.find(photo, photo.resize((1280, 960)).copy)
    assert seen[1].box == pytest.approx((385 / 640, 70 / 480, 535 / 640, 268 / 480))
    assert seen[0].vector.shape == (128,) and np.allclose(seen[0].vector, seen[1].vector, atol=1e-3)


def test_a_profile_is_unclear_though_dlib_gives_it_two_eyes(tmp_path, monkeypatch):
    for name in (DLIB, LANDMARKS):
        (tmp_path / name).symlink_to(DLIB_MODELS / name)
    rows = script_yunet(tmp_path, monkeypatch)
    rows += [np.r_[85, 70, 150, 198, np.ravel(points), 0.95] * 2 for points in (POINTS, [(180, 140), *POINTS[1:]])]
    frontal, profile = FaceModel(tmp_path).find(drawn_face(), drawn_face)
    assert profile.clarity < CLEAR < frontal.clarity


def test_dlib_finds_a_face_knows_it_again_and_doubts_a_tiny_one():
    model, face = FaceModel(DLIB_MODELS), drawn_face()
    pictures = (face, face.resize((260, 260)), face.resize((84, 84)))
    (sharp,), (smaller,), (tiny,) = (model.find(each, each.copy) for each in pictures)
    assert sharp.vector @ smaller.vector > model.likeness.merge
    assert tiny.clarity < CLEAR < sharp.clarity
    sky = Image.linear_gradient("L").convert("RGB")
    assert model.find(sky, sky.copy) == []


@pytest.mark.parametrize(("files", "cause"), [((), f"has no {YUNET}"), ((YUNET, SFACE), "damaged")])
def test_a_bad_folder_of_models_is_explained(tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_bytes(b"half a download")
    assert cause in FaceModel(tmp_path).problem()


def evaluate(folder, models, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(models))
    return json.loads(CliRunner().invoke(cli, ["eval", "faces", str(folder), "--json"]).stdout)


def test_eval_faces_counts_a_missed_face_against_recall(tmp_path, monkeypatch):
    drawn_face().save(tmp_path / "a.jpg")
    drawn_face().crop((20, 0, 320, 300)).save(tmp_path / "b.jpg")
    Image.linear_gradient("L").save(tmp_path / "c.jpg")
    (tmp_path / "labels.json").write_text(json.dumps({f"{name}.jpg": ["1"] for name in "abc"}))
    report = evaluate(tmp_path, DLIB_MODELS, monkeypatch)
    assert (report["precision"], report["recall"], report["of those, with no face found"]) == (1, 0.333, 1)


@pytest.mark.skipif("LOOKBACK_TEST_FACES" not in os.environ, reason="It needs YuNet's file and photos of real faces")
def test_yunet_and_dlib_group_real_faces(tmp_path, monkeypatch):
    data = Path(os.environ["LOOKBACK_TEST_FACES"])
    for file in (data / YUNET, DLIB_MODELS / DLIB, DLIB_MODELS / LANDMARKS):
        shutil.copy(file, tmp_path)
    report = evaluate(data / "val", tmp_path, monkeypatch)
    assert report["precision"] >= 0.98 and report["recall"] >= 0.93
