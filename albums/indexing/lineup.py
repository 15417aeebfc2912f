"""The passes, in the order in which they run: the cheapest and most useful first."""

from typing import Any

from albums.indexing.embedding import CaptionsPass, ImageEncoder, PixelsPass, TextEncoder
from albums.indexing.faces import FacesPass
from albums.indexing.passes import Pass
from albums.indexing.reading import TextPass, TextReader, WritingPass, WrittenPass
from albums.indexing.sketching import SketchPass
from pretrained.faces import chosen_model
from pretrained.lazy_encoders import encoders
from pretrained.ocr import Ocr
from pretrained.writing import odds_of_writing


def search_passes(images: ImageEncoder, texts: TextEncoder) -> list[Pass]:
    """Those that make a photo searchable."""
    return [CaptionsPass(texts), PixelsPass(images), SketchPass()]


def text_passes(ocr: TextReader, texts: TextEncoder) -> list[Pass]:
    return [TextPass(ocr), WrittenPass(texts)]


def every_pass(models: tuple[Any, TextEncoder, TextReader] | None = None) -> list[Pass]:
    """`models` are SigLIP, MiniLM and OCR. By default each is imported only if some photo needs it."""
    siglip, minilm, ocr = models or (*encoders(), Ocr())
    faces = [FacesPass(model)] if (model := chosen_model()) else []
    writing = WritingPass(siglip.weights, lambda vectors: odds_of_writing(vectors, siglip))
    return [*search_passes(siglip, minilm), *faces, writing, *text_passes(ocr, minilm)]
