import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pretrained.text.english import content_words, head_noun, holds_a_name, plural, singular, with_article, with_ing


@pytest.mark.parametrize(
    ("one", "many"), [("person", "people"), ("bus", "buses"), ("wine glass", "wine glasses"), ("sheep", "sheep")]
)
def test_number(one, many):
    assert (plural(one), singular(many)) == (many, one)


def test_content_words_leave_out_grammar():
    assert content_words("What’s on the children's plates?") == {"child", "plate"}


def test_a_capital_alone_makes_no_name():
    assert all(map(holds_a_name, ["yellow Ferrari", "Eiffel Tower"]))
    assert not any(map(holds_a_name, ["Red Car", "yellow car", "plantains"]))


def test_forms():
    assert [with_ing(each) for each in ("sit on", "near", "in front of")] == ["sitting on", "near", "in front of"]
    assert [with_article(each) for each in ("umbrella", "uniform")] == ["an umbrella", "a uniform"]


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_gives_whole_words(text):
    assert all(word and " " not in word for word in content_words(text))


def test_head_nouns():
    phrases = ["a large green train standing at a platform", "red baseball caps", "dog on a sofa", "a tall building"]
    assert list(map(head_noun, phrases)) == ["train", "caps", "dog", "building"]
