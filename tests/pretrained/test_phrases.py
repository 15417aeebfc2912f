import pytest

from assistant.training.phrases import fixed_phrases
from pretrained import names
from pretrained.phrases import Phrases
from pretrained.siglip import Siglip

PINNED = f"{names.SIGLIP}@{names.REVISIONS[names.SIGLIP][:12]}"


def test_every_fixed_phrase_ships_for_the_pinned_weights_alone():
    assert sorted(Phrases.of(PINNED).vectors) == fixed_phrases()
    assert not Phrases.of(f"{names.SIGLIP}@another").vectors


@pytest.mark.models
def test_the_shipped_vectors_are_the_models_own():
    some = fixed_phrases()[::300]
    assert (Siglip().embed_texts(some) * Siglip(uses_shipped=False).embed_texts(some)).sum(axis=1).min() > 0.98
