"""Reads XMP, from inside an image or from a sidecar."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from albums.files import dates
from albums.files.tags import Tags, in_km_per_hour, valid_point
from pretrained.text.words import fold

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_IPTC = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}"
_IPTC_EXT = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
_MICROSOFT = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_REGIONS = {
    "{http://www.metadataworkinggroup.com/schemas/regions/}": "{http://ns.adobe.com/xmp/sType/Area#}",
    "{http://ns.acdsee.com/regions/}": "{http://ns.acdsee.com/sType/Area#}",
}
_KEYWORD_TREES = {
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
}
_PEOPLE_BRANCHES = {"people", "person", "persons", "personen", "personnes", "personas", "faces", "who"}
_COORDINATE = re.compile(r"(-?\d+(?:\.\d+)?)(?:,(\d+(?:\.\d+)?))?(?:,(\d+(?:\.\d+)?))? ?([NSEW]?)")


def from_xmp(packet: bytes) -> Tags:
    """Raises ValueError for what is not well-formed XML, or declares entities."""
    try:
        root = fromstring(packet.removeprefix(b"\xef\xbb\xbf").lstrip().rstrip(b"\0") + _utf16_end(packet))
    except (ParseError, LookupError) as error:
        raise ValueError(f"it is not well-formed XML ({error})") from error
    # Only the top level describes this photo: the editing history and its ingredients lie deeper.
    tops = [top for rdf in root.iter(f"{_RDF}RDF") for top in rdf]

    def every(*names: str) -> list[str]:
        return [value for name in names for top in tops for value in _values(top, name)]

    def first(*names: str) -> str:
        return next(iter(every(*names)), "")

    def moment(*names: str) -> str | None:
        return next(filter(None, map(dates.from_tag, every(*names))), None)

    def coordinate(name: str) -> float | None:
        """Apple keeps the hemisphere apart."""
        return _degrees(first(f"{_EXIF}GPS{name}"), first(f"{_EXIF}GPS{name}Ref"))

    town, region, country = (first(f"{_PHOTOSHOP}{name}") for name in ("City", "State", "Country"))
    places = [
        (first(f"{_IPTC}Location"), town, region, country),
        *(_location(node) for name in ("Created", "Shown") for node in root.iter(f"{_IPTC_EXT}Location{name}")),
    ]
    branches = [keyword.split(mark) for name, mark in _KEYWORD_TREES.items() for keyword in every(name)]
    filed_people = [path[-1] for path in branches if len(path) > 1 and fold(path[0]) in _PEOPLE_BRANCHES]
    regions = list(_named_regions(root))
    stars = first(f"{_XMP}Rating")
    altitude = _ratio(first(f"{_EXIF}GPSAltitude"))
    return Tags(
        taken=moment(f"{_EXIF}DateTimeOriginal", f"{_PHOTOSHOP}DateCreated"),
        digitised=moment(f"{_EXIF}DateTimeDigitized", f"{_XMP}CreateDate"),
        point=valid_point(coordinate("Latitude"), coordinate("Longitude")),
        speed=in_km_per_hour(_ratio(first(f"{_EXIF}GPSSpeed")), first(f"{_EXIF}GPSSpeedRef")),
        place=next(filter(any, places), places[0]),
        details={
            "rating": int(stars[0]) if re.fullmatch(r"[1-5](\.0)?", stars) else None,
            "altitude": -altitude if altitude and first(f"{_EXIF}GPSAltitudeRef") == "1" else altitude,
        },
        descriptions=every(f"{_DC}description", f"{_EXIF}UserComment"),
        titles=every(f"{_DC}title", f"{_PHOTOSHOP}Headline"),
        keywords=every(f"{_DC}subject") + [path[-1] for path in branches],
        regions=[(name, *middle) for name, middle in regions if middle],
        people=[name for name, _ in regions] + every(f"{_IPTC_EXT}PersonInImage") + filed_people,
    )


def _utf16_end(packet: bytes) -> bytes:
    """Writers pad a packet with NULs, but in little-endian UTF-16 the last one belongs to the last character."""
    return b"\0" if packet.startswith((b"\xff\xfe", b"<\0")) else b""


def _values(node: Element, name: str) -> list[str]:
    """A property may be an attribute, an element or a list; of translations, the default comes first."""
    values = [node.get(name)]
    for child in node.findall(name):
        items = sorted(child.iter(f"{_RDF}li"), key=lambda item: item.get(_LANGUAGE) != "x-default")
        values += [item.text for item in items or [child]]
    return [value.strip() for value in values if value and value.strip()]


def _named_regions(root: Element) -> Iterator[tuple[str, tuple[float, float] | None]]:
    """Each name, with the middle of its face."""
    for node in root.iter():
        for schema, area in _REGIONS.items():
            if (kinds := set(_values(node, f"{schema}Type"))) <= {"Face", "Pet"}:  # not a focus point or a bar code
                for name in _values(node, f"{schema}Name"):
                    middle = _shares(
                        [text for axis in "xy" for part in node.iter() for text in _values(part, area + axis)[:1]]
                    )
                    yield name, (middle[0], middle[-1]) if middle and "Pet" not in kinds else None
        for name in _values(node, f"{_MICROSOFT}PersonDisplayName"):
            box = _shares("".join(_values(node, f"{_MICROSOFT}Rectangle")).split(","))
            yield name, (box[0] + box[2] / 2, box[1] + box[3] / 2) if len(box) == 4 else None


def _shares(texts: list[str]) -> list[float]:
    return list(map(float, texts)) if all(re.fullmatch(r" *[01]?\.?\d+ *", text, re.ASCII) for text in texts) else []


def _location(structure: Element) -> tuple[str, str, str, str]:
    spot, town, region, country = (
        next((value for node in structure.iter() for value in _values(node, f"{_IPTC_EXT}{name}")), "")
        for name in ("Sublocation", "City", "ProvinceState", "CountryName")
    )
    return spot, town, region, country


def _ratio(text: str) -> float | None:
    """From "22561/2" or a decimal."""
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?)(?:/([1-9]\d{0,11}))?", text, re.ASCII)
    return float(match[1]) / int(match[2] or 1) if match else None


def _degrees(text: str, side: str) -> float | None:
    """From "50,5.375N", "50,5,22N" or a signed decimal."""
    if not (match := _COORDINATE.fullmatch(text)):
        return None
    degrees = sum(abs(float(part or 0)) / 60**place for place, part in enumerate(match.groups()[:3]))
    return -degrees if (match[4] or side[:1].upper()) in ("S", "W") or text.startswith("-") else degrees
