"""Any image-text-to-text model that transformers can load."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from pretrained.errors import LookbackError
from pretrained.model import Pretrained, on_device

REPLY_TOKENS = 32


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
                tokenize=True,
                return_dict=True,
                return_tensors="pt",
            )
            found = network.generate(**on_device(inputs), max_new_tokens=REPLY_TOKENS, do_sample=False)[0]
            start = 0 if network.config.is_encoder_decoder else inputs["input_ids"].shape[1]
            return processor.decode(found[start:], skip_special_tokens=True).strip()

    def _load(self, folder: Path) -> tuple[Any, Any]:
        try:
            network, processor = super()._load(folder)
        except (ValueError, OSError, ImportError) as error:
            cause = str(error).strip().splitlines()[0]
            raise LookbackError(f"Could not load {self.name} as an image-text-to-text model: {cause}") from error
        if not getattr(processor, "chat_template", None):
            raise LookbackError(f"{self.name} has no chat template. Choose an instruction-tuned model.")
        if getattr(processor.image_processor, "do_image_splitting", False):
            processor.image_processor.do_image_splitting = False  # tiles cost up to 17 times as much
        return network, processor
