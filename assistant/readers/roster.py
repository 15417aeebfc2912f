"""Every reader that the chat's weights may name."""

from assistant.reader import Reader
from assistant.readers.blip import BlipReader
from assistant.readers.focused import Focused, Spotlight
from assistant.readers.siglip import SiglipReader
from assistant.readers.smolvlm import SmolVLMReader
from assistant.readers.text import TextReader
from assistant.toolbox import Toolbox


def roster(toolbox: Toolbox) -> list[Reader]:
    siglip, text = SiglipReader(toolbox.siglip, toolbox.cache), TextReader(toolbox.minilm)
    costly: list[Reader] = [BlipReader(toolbox.blip, toolbox.cache), SmolVLMReader(toolbox.smolvlm, toolbox.cache)]
    return [siglip, text, *(Focused(reader, Spotlight(siglip, text)) for reader in costly)]
