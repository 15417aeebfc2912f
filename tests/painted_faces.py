"""Photos of coloured stripes, and a face model for which each stripe is a face and its colour the person."""

import zlib

import numpy as np
from PIL import Image

from albums.indexing.faces import FacesPass
from albums.indexing.indexer import index_folder
from albums.indexing.lineup import search_passes
from pretrained.faces import Likeness, Seen
from tests.albums.making import Encoder, exif_of

LOOKS = {"r": (255, 0, 0), "g": (0, 255, 0), "b": (0, 0, 255), "o": (255, 130, 0), "-": (0, 0, 0)}  # o is rather like r


def portrait(path, people, taken=None, **options):
    """Three places, from the left."""
    image = Image.fromarray(np.array([[LOOKS[each] for each in people.ljust(3, "-")]], np.uint8)).resize((96, 48), 0)
    image.paste(
        Image.frombytes("L", (32, 1), np.random.default_rng(zlib.crc32(path.name.encode())).bytes(32)).resize(
            (96, 8), 0
        )
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, exif=exif_of(taken), **options)


class StripeFaces:
    likeness = Likeness(0.97, 0.95, 0.8)

    def __init__(self, name="stripes", problem=None):
        self.name, self.problem = name, lambda: problem

    def find(self, small, large):
        colours = {at: np.array(small.getpixel((16 + 32 * at, 30)), float) for at in range(3)}
        return [
            Seen((at / 3 + 0.02, 0.3, at / 3 + 0.3, 0.9), 2.0, colour / np.linalg.norm(colour))
            for at, colour in colours.items()
            if colour.max() > 200
        ]


def index_faces(library, folder, model=None):
    passes = [*search_passes(Encoder(), Encoder()), FacesPass(model or StripeFaces())]
    return index_folder(library, folder, passes, lambda progress: None)
