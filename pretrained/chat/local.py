"""An image-text-to-text model that transformers can load."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from pretrained.chat.thinking import BRIEF_TOKENS, THINKING_TOKENS, after_thought
from pretrained.errors import LookbackError
from pretrained.runtime.hub import fetch_settings
from pretrained.runtime.model import Pretrained, on_device


class LocalChat(Pretrained):
    architecture = "AutoModelForImageTextToText"
    activity = "Asking your reader"

    def reply(self, images: Sequence[Image.Image], prompt: str) -> str:
        with self.running() as (network, processor):
            for marker in processor.tokenizer.added_tokens_encoder:  # "<image>" in a caption is no image
                if len(marker.strip()) > 2:
                    prompt = prompt.replace(marker, f"{marker[0]} {marker[1:]}")
            content = [*({"type": "image", "image": image} for image in images), {"type": "text", "text": prompt}]
            inputs = processor.apply_chat_template(
                [{"role": "user", "content": content}],
                add_generation_prompt=True,
                enable_thinking=False,
                tokenize=True,
                return_dict=True,
                return_tensors="pt",
            )
            start = 0 if network.config.is_encoder_decoder else inputs["input_ids"].shape[1]
            must_think = processor.decode(inputs["input_ids"][0, -4:]).rstrip().endswith("<think>")
            for budget in (THINKING_TOKENS,) if must_think else (BRIEF_TOKENS, THINKING_TOKENS):
                found = network.generate(**on_device(inputs), max_new_tokens=budget, do_sample=False)[0]
                said = processor.decode(found[start:], skip_special_tokens=True)
                if answer := after_thought("<think>" * must_think + said):
                    return answer
        raise LookbackError(f"{self.source} gave no answer in {THINKING_TOKENS} tokens. Choose one that thinks less.")

    def _download(self) -> None:
        """What would stop the model from running shows in its small files, before gigabytes are fetched."""
        from transformers import AutoProcessor

        with self._explained():
            self._check(AutoProcessor.from_pretrained(fetch_settings(self.source)))
        super()._download()

    def _check(self, processor: Any) -> None:
        if not getattr(processor, "chat_template", None) or not hasattr(processor, "image_processor"):
            raise LookbackError(f"{self.source} cannot chat about images. Choose an instruction-tuned vision model.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError, ImportError, TypeError) as error:
            cause = str(error).strip().partition("\n")[0]
            if "torchvision" in str(error).lower():
                cause = "it needs torchvision. Install the release that goes with your torch, and try again."
            raise LookbackError(f"Could not load {self.source} as an image-text-to-text model: {cause}") from error

    def _load(self, folder: Path) -> tuple[Any, Any]:
        with self._explained():
            network, processor = super()._load(folder)
        self._check(processor)
        if getattr(processor.image_processor, "do_image_splitting", False):
            processor.image_processor.do_image_splitting = False  # tiles cost up to 17 times as much
        return network, processor
