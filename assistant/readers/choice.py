"""From what the user typed after `--reader` to a reader."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from assistant.reader import Reader
from assistant.readers.chat import ChatModel, ChatReader
from assistant.readers.focused import Focused, Spotlight
from assistant.readers.networks.features import Features
from assistant.readers.networks.trained import NETWORKS, TrainedReader
from assistant.readers.roster import roster
from assistant.toolbox import Toolbox
from pretrained.chat.local import LocalChat
from pretrained.chat.server import ServerChat
from pretrained.errors import LookbackError


@dataclass(frozen=True)
class Chosen:
    reader: Reader
    identity: str  # changes when its answers might
    host: str = ""  # where it sends photos


def trained_weights(home: Path, network: str) -> Path:
    return home / "readers" / f"{network}.safetensors"


def choose(wanted: str, toolbox: Toolbox, home: Path) -> Chosen:
    built_in = {reader.name: reader for reader in roster(toolbox)}
    path = trained_weights(home, wanted) if wanted in NETWORKS else Path(wanted).expanduser()
    if wanted in built_in:
        return Chosen(built_in[wanted], wanted)
    if re.match("https?://", wanted, re.IGNORECASE):
        server = ServerChat(wanted, os.environ.get("LOOKBACK_READER_KEY", "").strip())
        return Chosen(_talking(server, toolbox), wanted, server.host)
    if path.is_file():
        trained = TrainedReader(path, Features(toolbox))
        reader = trained if trained.sees_albums else Focused(trained, Spotlight.of(toolbox))
        return Chosen(reader, f"{path.resolve()} {path.stat().st_mtime_ns}")
    if wanted in NETWORKS:
        raise LookbackError(f"The reader {wanted} is not trained yet. Train it with “lookback train {wanted} DIR”.")
    if path.is_dir() or re.fullmatch(r"\w[\w.-]*/[\w.-]+", wanted):
        name = str(path.resolve()) if path.is_dir() else wanted
        return Chosen(_talking(LocalChat(name), toolbox), name)
    raise LookbackError(
        f"No reader is called {wanted}. Choose from blip, smolvlm, siglip, {', '.join(NETWORKS)}, a model's name on "
        "huggingface.co or its folder, or a server's address that starts with http:// or https://."
    )


def _talking(model: ChatModel, toolbox: Toolbox) -> Reader:
    return Focused(ChatReader(model, toolbox.cache), Spotlight.of(toolbox))
