"""Every reader that a panel's weights may name."""

from assistant.reader import Reader
from assistant.readers.blip import BlipReader, LiftReader, ParaphraseReader, VerbatimReader
from assistant.readers.focused import Focused, Spotlight
from assistant.readers.pointing import GraphPointer, SiglipPointer, YesPointer
from assistant.readers.siglip import SiglipReader
from assistant.readers.smolvlm import SmolVLMReader
from assistant.readers.text import MentionReader, TextReader
from assistant.second_look.top_five import TopFive
from assistant.toolbox import Toolbox


def roster(toolbox: Toolbox, keep: int = 5) -> list[Reader]:
    """`keep` is the number of sentences that the graph reader matches with the options."""
    siglip, text = SiglipReader(toolbox.siglip, toolbox.cache), TextReader(toolbox.minilm)
    blip = BlipReader(toolbox.blip, toolbox.cache)
    quick: list[Reader] = [siglip, text, MentionReader(text)]
    costly: list[Reader] = [
        blip,
        LiftReader(blip),
        VerbatimReader(blip),
        ParaphraseReader(blip, toolbox.minilm),
        SmolVLMReader(toolbox.smolvlm, toolbox.cache),
        TopFive(toolbox.graphs, toolbox.matcher, keep),
    ]
    return quick + [Focused(reader, Spotlight(siglip, text)) for reader in costly]


def pointing_roster(toolbox: Toolbox) -> list[Reader]:
    return [
        SiglipPointer(SiglipReader(toolbox.siglip, toolbox.cache)),
        YesPointer("blip", toolbox.blip, toolbox.cache),
        YesPointer("smolvlm-yes", toolbox.smolvlm, toolbox.cache),
        GraphPointer(TopFive(toolbox.graphs, toolbox.matcher)),
    ]
