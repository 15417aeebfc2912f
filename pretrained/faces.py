"""Finds faces and gives each a vector: OpenCV's YuNet and SFace, or the models in LOOKBACK_FACE_MODEL."""

import functools
import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from pretrained import names
from pretrained.errors import LookbackError
from pretrained.lazy_image import Box
from pretrained.runtime import hub

VARIABLE = "LOOKBACK_FACE_MODEL"
YUNET, SFACE = names.FACE_FILES
DLIB, LANDMARKS = "dlib_face_recognition_resnet_model_v1.dat", "shape_predictor_5_face_landmarks.dat"
YUNET_SIDE = 640  # OpenCV 5 runs that file at no other size
CLEAR = 1.0
CLEAR_SIDE, LEAST_SIDE = 48, 20  # pixels
CLEAR_SHARPNESS = 12  # the variance of the Laplacian at 64 x 64
CLEAR_TURN = 0.55  # how far the nose may lie from between the eyes, in eye distances


class Likeness(NamedTuple):
    """Mean cosines between two groups' faces."""

    merge: float
    join: float  # for one face, which can bridge nothing
    suggest: float


# SFace's first two are PhotoPrism's, whose notes say that 0.44 admits a quarter of the pairs of look-alike siblings.
# dlib's were chosen on LFW's val half.
LIKENESS = {SFACE: Likeness(0.64, 0.55, 0.3), DLIB: Likeness(0.935, 0.928, 0.91)}


class Seen(NamedTuple):
    box: Box
    clarity: float  # under CLEAR if it is tiny, blurred, turned or hardly a face
    vector: np.ndarray


class _Found(NamedTuple):
    box: np.ndarray  # as shares, like the points
    points: np.ndarray | None  # YuNet's: the eyes, the nose and the mouth's corners
    sureness: float  # 1 for a sure face


def faces_are_off() -> bool:
    return os.environ.get(VARIABLE, "").strip().lower() == "off"


def chosen_model() -> "FaceModel | None":
    folder = os.environ.get(VARIABLE, "").strip()
    return None if faces_are_off() else FaceModel(Path(folder).expanduser() if folder else None)


class FaceModel:
    def __init__(self, folder: Path | None = None) -> None:
        """A folder with dlib's recogniser uses YuNet if that is there too, and else dlib's own detector."""
        self._folder = folder
        self._lock = threading.Lock()
        self._has_dlib = bool(folder and (folder / DLIB).is_file() and not (folder / SFACE).is_file())
        self._has_yunet = not (folder and self._has_dlib) or (folder / YUNET).is_file()
        self.name = f"{YUNET if self._has_yunet else 'HOG'} {DLIB if self._has_dlib else SFACE}"
        self.likeness = LIKENESS[DLIB if self._has_dlib else SFACE]

    def problem(self) -> str | None:
        """Why it cannot run, if so. This loads it, and downloads it if need be."""
        try:
            self._networks  # noqa: B018
        except LookbackError as error:
            return str(error)
        return None

    def find(self, small: Image.Image, large: Callable[[], Image.Image]) -> list[Seen]:
        """Most photos have no face, so YuNet looks at the small picture, and only then is the large one decoded."""
        large = functools.cache(large)
        with self._lock:
            found = list(self._by_yunet(small) if self._has_yunet else self._by_dlib(large()))
            pixels = np.asarray(large()) if found else np.empty((0, 0))
            size = np.array(pixels.shape[1::-1])
            kept = (face for face in found if min((face.box[2:] - face.box[:2]) * size) >= LEAST_SIDE)
            return [self._seen(pixels, size, face) for face in kept]

    def _by_yunet(self, image: Image.Image) -> Iterator[_Found]:
        size = np.maximum(1, np.array(image.size) * min(2, YUNET_SIDE / max(image.size))).astype(int)
        canvas = Image.new("RGB", (YUNET_SIDE, YUNET_SIDE))
        canvas.paste(image.resize(tuple(size.tolist())))
        _, rows = self._networks[0].detect(np.asarray(canvas)[..., ::-1].copy())
        for row in () if rows is None else rows:
            corner, extent, *points = row[:14].reshape(7, 2) / size
            yield _Found(np.r_[corner, corner + extent], np.array(points), row[14] / 0.85)

    def _by_dlib(self, image: Image.Image) -> Iterator[_Found]:
        boxes, scores, _ = self._networks[0].run(np.asarray(image), int(max(image.size) <= 640), -0.1)
        for box, score in zip(boxes, scores, strict=True):
            corners = np.array([box.left(), box.top(), box.right(), box.bottom()]) / (image.size * 2)
            yield _Found(corners, None, 0.85 + score / 2)

    def _seen(self, pixels: np.ndarray, size: np.ndarray, face: _Found) -> Seen:
        import cv2

        box = face.box * np.tile(size, 2)
        chip, vector, points = self._in_dlib(pixels, box) if self._has_dlib else self._in_sface(pixels, box, face, size)
        # dlib puts two eyes on any profile, so YuNet's points are preferred.
        eye, other_eye, nose = points if face.points is None else face.points[:3] * size
        grey = cv2.resize(cv2.cvtColor(chip, cv2.COLOR_RGB2GRAY), (64, 64), interpolation=cv2.INTER_AREA)
        sharpness = cv2.Laplacian(grey, cv2.CV_32F).var() * (50 / max(grey.std(), 5)) ** 2  # dark is not blurred
        across = other_eye - eye
        turn = abs((nose - (eye + other_eye) / 2) @ across) / max(across @ across, 1e-6)
        measures = (
            min(box[2:] - box[:2]) / CLEAR_SIDE,
            sharpness / CLEAR_SHARPNESS,
            2 - turn / CLEAR_TURN,
            face.sureness,
        )
        left, top, right, bottom = face.box.clip(0, 1).tolist()
        return Seen((left, top, right, bottom), float(min(measures)), vector / np.linalg.norm(vector))

    def _in_sface(self, pixels: np.ndarray, box: np.ndarray, face: _Found, size: np.ndarray) -> tuple[Any, Any, Any]:
        """The aligned crop, its vector, and the eyes and nose."""
        points, sface = face.points * size, self._networks[1]
        chip = sface.alignCrop(pixels[..., ::-1].copy(), np.r_[box, points.ravel(), 1].astype(np.float32))
        return chip[..., ::-1].copy(), sface.feature(chip)[0].copy(), points[:3]

    def _in_dlib(self, pixels: np.ndarray, box: np.ndarray) -> tuple[Any, Any, Any]:
        import dlib

        _, recogniser, landmarks = self._networks
        middle, reach = (box[:2] + box[2:]) / 2, (box[2:] - box[:2]).mean() / 2  # it expects a square
        shape = landmarks(pixels, dlib.rectangle(*np.r_[middle - reach, middle + reach].astype(int).tolist()))
        chip, points = dlib.get_face_chip(pixels, shape), np.array([(each.x, each.y) for each in shape.parts()])
        vector = np.mean(recogniser.compute_face_descriptor([chip, chip[:, ::-1].copy()]), axis=0)
        return chip, vector, (points[:2].mean(axis=0), points[2:4].mean(axis=0), points[4])

    @functools.cached_property
    def _networks(self) -> tuple[Any, ...]:
        """The detector, the recogniser, and dlib's landmarks."""
        import cv2

        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        try:
            yunet = self._has_yunet and cv2.FaceDetectorYN.create(
                "onnx", self._bytes(YUNET), np.empty(0, np.uint8), (YUNET_SIDE,) * 2, 0.75
            )
            if not self._has_dlib:
                return yunet, cv2.FaceRecognizerSF.create("onnx", self._bytes(SFACE), np.empty(0, np.uint8))
            import dlib

            recogniser = dlib.face_recognition_model_v1(str(self._file(DLIB)))
            return (
                yunet or dlib.get_frontal_face_detector(),
                recogniser,
                dlib.shape_predictor(str(self._file(LANDMARKS))),
            )
        except ImportError as error:
            raise LookbackError(f"The models in {self._folder} need dlib: pip install dlib-bin.") from error
        except (cv2.error, RuntimeError, OSError) as error:
            raise LookbackError(f"A face model's file in {self._folder or 'the download'} is damaged.") from error

    def _bytes(self, name: str) -> np.ndarray:
        return np.fromfile(self._file(name), np.uint8)  # on Windows, OpenCV cannot open a path that is not ASCII

    def _file(self, name: str) -> Path:
        if not self._folder:
            return hub.fetch_file(name, *names.FACE_FILES[name])
        if not (self._folder / name).is_file():
            raise LookbackError(f"{VARIABLE} names {self._folder}, which has no {name}.")
        return self._folder / name
