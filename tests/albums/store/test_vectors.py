import faiss
import numpy as np
import pytest
import torch

from albums import synthetic
from albums.library import Library
from albums.photo import Limits
from albums.store import vectors
from pretrained.runtime import device
from tests.albums.making import photo

VECTORS = np.random.default_rng(0).normal(size=(501, 8)).astype(np.float16).astype(np.float32)


@pytest.mark.parametrize(("cards", "models_on"), [(0, "cpu"), (1, "cpu"), (1, "cuda")])
@pytest.mark.parametrize("among", [range(1, 501), range(30, 501), range(26, 51)])
def test_limits_apply_before_the_ranking(tmp_path, monkeypatch, cards, models_on, among):
    copies = []
    monkeypatch.setattr(faiss, "get_num_gpus", lambda: cards)
    monkeypatch.setattr("pretrained.runtime.device.device", lambda: torch.device(models_on))
    monkeypatch.setattr(
        faiss, "index_cpu_to_all_gpus", lambda index, ngpu: copies.append(index) or index, raising=False
    )
    monkeypatch.setattr(vectors, "GPU_RESULTS", 100)
    library = Library(tmp_path)
    synthetic.fill(library, 500, ["Lisbon", "Oslo"], ("pixels", "text"), lambda ids: VECTORS[ids])

    found = library.similar("pixels", "pixels", VECTORS[0], list(among), 20)

    assert [id for id, _ in found] == sorted(among, key=lambda id: -VECTORS[id] @ VECTORS[0])[:20]
    assert [copy.ntotal for copy in copies] == [500] * (models_on == "cuda")
    assert library.select(Limits(places=("oslo",))) == list(range(26, 51))


def test_macos_finds_the_same_without_faiss(library, folder, indexed, monkeypatch):
    for number in range(9):
        photo(folder / f"{number}.jpg")
    indexed()
    query = ("pixels", "fake", np.ones(48) / 7, library.select()[2:], 4)
    by_faiss = library.similar(*query)
    monkeypatch.setattr(vectors.sys, "platform", "darwin")
    monkeypatch.setattr(vectors, "_faiss", pytest.fail)
    assert dict(Library(library.home).similar(*query)) == pytest.approx(dict(by_faiss), abs=1e-4)


def test_no_driver_is_asked_while_the_models_are_on_the_cpu(library, folder, indexed, monkeypatch):
    """A faulty one aborts the process."""
    monkeypatch.setenv("LOOKBACK_DEVICE", "cpu")
    monkeypatch.setattr(device, "_chosen", device._chosen.__wrapped__)
    monkeypatch.setattr(faiss, "get_num_gpus", lambda: pytest.fail("FAISS asked"))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: pytest.fail("torch asked"))
    photo(folder / "a.jpg")
    indexed()
    assert len(library.similar("pixels", "fake", np.ones(48) / 7, None, 4)) == 1
