"""What differs between users' machines, played by stand-ins."""

import os
import threading
import time

import pytest
import torch

from pretrained import names
from pretrained.blip import Blip
from pretrained.chat.local import LocalChat
from pretrained.errors import LookbackError, on_any_device
from pretrained.minilm import MiniLM
from pretrained.runtime import device as devices
from pretrained.runtime import hub, int8, model
from pretrained.runtime.cache import FeatureCache
from pretrained.runtime.hardware import is_x86


@pytest.fixture(autouse=True)
def undecided(monkeypatch):
    monkeypatch.delenv("LOOKBACK_DEVICE", raising=False)
    monkeypatch.setattr(devices, "_gpu_left", threading.Event())
    decisions = (devices._chosen, int8.largest_weight)
    [decision.cache_clear() for decision in decisions]
    yield
    [decision.cache_clear() for decision in decisions]


class Tiny(model.Pretrained):
    def _load(self, folder):
        return model.device().type, None


def test_a_card_that_torch_cannot_use_gives_way_to_the_cpu(monkeypatch, caplog):
    def no_kernel(*shape, **options):
        raise RuntimeError("CUDA error: no kernel image is available")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert devices.device().type == "cpu" and "no kernel image" in caplog.text


def test_a_small_card_gives_way_to_the_cpu(monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (2**31, 2**31))
    monkeypatch.setattr(torch, "ones", lambda *shape, **options: torch.zeros(shape))
    assert devices.device().type == "cpu" and "2.0 GB free" in caplog.text


def test_the_device_can_be_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setenv("LOOKBACK_DEVICE", "tpu")
    with pytest.raises(LookbackError, match="cpu, cuda or mps"):
        devices.device()
    monkeypatch.setenv("LOOKBACK_DEVICE", " CPU")
    assert devices.device().type == "cpu"


def test_work_that_fills_the_gpu_is_done_on_the_cpu(monkeypatch, tmp_path, caplog):
    tiny = Tiny(str(tmp_path))

    def work():
        with tiny.running() as (where, _):
            if where == "cuda":
                raise torch.OutOfMemoryError("CUDA out of memory.")
            return where

    with monkeypatch.context() as patch:
        patch.setattr(devices, "_chosen", lambda: torch.device("cuda"))
        assert on_any_device(work) == "cpu" and "ran out of memory" in caplog.text


def test_one_thread_at_a_time_is_on_apples_gpu(monkeypatch, tmp_path):
    monkeypatch.setattr(model, "device", lambda: torch.device("mps"))
    trail = []

    def work():
        with Tiny(str(tmp_path)).running():
            trail.append("in")
            time.sleep(0.05)
            trail.append("out")

    threads = [threading.Thread(target=work) for _ in range(3)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    assert trail == ["in", "out"] * 3


@pytest.mark.skipif(not is_x86(), reason="int8 runs on x86 alone")
def test_eight_bits_do_not_saturate():
    layer = torch.nn.Linear(256, 8, bias=False)
    inputs = torch.eye(16)[:1].repeat(1, 16)  # the rotation spreads this evenly
    layer.weight.data = inputs.repeat(8, 1) / 16
    assert int8.Int8Linear(layer, int8.largest_weight())(inputs).tolist() == [pytest.approx([1.0] * 8, abs=0.01)]


def test_without_the_private_operators_the_models_run_in_full_precision(monkeypatch):
    quick = Blip().name
    int8.largest_weight.cache_clear()
    monkeypatch.setattr(torch.ops, "onednn", object())
    assert Blip().name == Blip(exact=True).name == quick.replace("int8", "float32")
    assert "@" in quick


def test_the_pinned_revision_is_downloaded(monkeypatch, tmp_path):
    def download(name, revision, **patterns):
        (folder := tmp_path / f"models--{name.replace('/', '--')}" / "snapshots" / revision).mkdir(parents=True)
        (folder / "model.safetensors").touch()
        return folder

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    before = hub.with_revision(names.BLIP)
    assert hub.fetch(names.BLIP).name == names.REVISIONS[names.BLIP] and hub.with_revision(names.BLIP) == before


@pytest.mark.models
def test_no_kernel_is_fetched_from_the_hub():
    with MiniLM().running() as (encoder, _):
        assert not encoder[0].auto_model.use_kernels


def test_a_model_that_needs_torchvision_says_so_before_its_download(monkeypatch, tmp_path):
    def load(folder):
        raise ImportError("\nQwen2VLVideoProcessor requires the Torchvision library but it was not found")

    monkeypatch.setattr("pretrained.chat.local.fetch_settings", lambda name: tmp_path)
    monkeypatch.setattr("transformers.AutoProcessor.from_pretrained", load)
    monkeypatch.setattr(model, "fetch", pytest.fail)
    with pytest.raises(LookbackError, match="needs torchvision"):
        LocalChat("some/model").reply([], "Hello")


def test_the_cache_keeps_to_its_bound_and_drops_the_least_used(tmp_path):
    cache = FeatureCache(tmp_path, max_bytes=256 * 3 * 4096)
    for number in range(6):
        cache.remember("aa0", "kept", lambda number=number: number)
        cache.remember(f"aa{number + 1}", "passing", lambda: 0)
        for file in tmp_path.glob("*/*/*"):
            os.utime(file, (0, file.stat().st_mtime - 10))
    assert (cache.digests(), cache.remember("aa0", "kept", lambda: -1)) == ({"aa0", "aa5", "aa6"}, 0)
