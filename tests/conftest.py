import pytest

from tests.scripted import ScriptedAssistant


@pytest.fixture
def scripted(tmp_path):
    return ScriptedAssistant(tmp_path)


@pytest.fixture
def say(scripted):
    return scripted.chat()
