import importlib.metadata
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont

from pretrained import ocr
from pretrained.errors import LookbackError


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    """RapidOCR's downloader also runs for a file that is there, and fetches it again if it has changed."""
    monkeypatch.setattr("rapidocr.utils.download_file.DownloadFile.run", lambda _: pytest.fail("it would download"))


@pytest.fixture
def sign():
    image = Image.new("RGB", (320, 120), "white")
    ImageDraw.Draw(image).text((30, 30), "HARBOUR", "black", ImageFont.load_default(48))
    return image


def test_it_reads_with_the_files_that_were_installed(sign):
    assert [line.text for line in ocr.Ocr().read(sign)] == ["HARBOUR"]


@pytest.mark.parametrize("spoil", [lambda file: file.unlink(), lambda file: file.write_bytes(b"another model")])
def test_a_missing_or_changed_model_gets_a_message(sign, tmp_path, monkeypatch, spoil):
    installed = importlib.metadata.distribution("rapidocr")
    shutil.copytree(installed.locate_file("rapidocr/models"), tmp_path / "rapidocr/models")
    record = [line for line in installed.read_text("RECORD").splitlines() if ".onnx" in line]
    (tmp_path / "rapidocr-3.dist-info").mkdir()
    (tmp_path / "rapidocr-3.dist-info/RECORD").write_text("\n".join(record))
    (tmp_path / "rapidocr-3.dist-info/METADATA").write_text("Name: rapidocr\nVersion: 3\n")
    monkeypatch.syspath_prepend(tmp_path)
    spoil(next(tmp_path.rglob("*rec*.onnx")))
    with pytest.raises(LookbackError, match="force-reinstall"):
        ocr.Ocr().read(sign)
