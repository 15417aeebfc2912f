import pytest

from assistant.training.job import Job
from pretrained.runtime.cache import FeatureCache
from tests.scripted import ScriptedAssistant
from ui.notices import NOTICES


@pytest.fixture(autouse=True)
def no_earlier_notices():
    NOTICES.heard.clear()


@pytest.fixture
def scripted(tmp_path):
    return ScriptedAssistant(tmp_path)


@pytest.fixture
def say(scripted):
    return scripted.chat()


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path, tmp_path / "weights", FeatureCache(tmp_path / "cache"))
