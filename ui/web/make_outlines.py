"""Remakes `static/outlines.svg` from Natural Earth's 1:50m countries (public domain), as npm's world-atlas has them.

python -m ui.web.make_outlines countries-50m.json
"""

import json
import sys
from pathlib import Path

import numpy as np

from ui.web.maps import OUTLINES, WIDTH, projected


def outlines(topology: dict) -> str:
    """One path. A ring that crosses the date line is drawn on both sides of it."""
    scale, shift = (np.array(topology["transform"][name]) for name in ("scale", "translate"))
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    pieces = []
    for country in topology["objects"]["countries"]["geometries"]:
        polygons = country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]
        for ring in (ring for polygon in polygons for ring in polygon if country["properties"]["name"] != "Antarctica"):
            lon, lat = np.concatenate([arcs[at] if at >= 0 else arcs[~at][::-1] for at in ring]).T
            x, y = projected(lat, np.unwrap(lon, period=360))
            steps = np.diff(np.round([x, y]).astype(int)).T
            moves = " ".join(map(str, steps[steps.any(axis=1)].ravel())).replace(" -", "-")
            turns = [0, *[WIDTH] * int(x.min() < 0), *[-WIDTH] * int(x.max() > WIDTH)]
            pieces += [f"M{round(x[0]) + turn} {round(y[0])}l{moves}z" for turn in turns if moves]
    path = f'<path id="land" vector-effect="non-scaling-stroke" d="{"".join(pieces)}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg">{path}</svg>\n'


if __name__ == "__main__":
    OUTLINES.write_text(outlines(json.loads(Path(sys.argv[1]).read_bytes())), encoding="utf-8")
