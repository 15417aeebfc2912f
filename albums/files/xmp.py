"""Reads XMP, from inside an image or from a sidecar."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from albums.files import dates
from albums.files.tags import Tags, valid_point
from pretrained.words import fold

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/elements/1.1/}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_IPTC = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}"
_IPTC_EXT = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
_MICROSOFT_NAME = "{http://ns.microsoft.com/photo/1.2/t/Region#}PersonDisplayName"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_REGIONS = ("{http://www.metadataworkinggroup.com/schemas/regions/}", "{http://ns.acdsee.com/regions/}")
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
    return Tags(
        taken=moment(f"{_EXIF}DateTimeOriginal", f"{_PHOTOSHOP}DateCreated"),
        digitised=moment(f"{_EXIF}DateTimeDigitized", f"{_XMP}CreateDate"),
        point=valid_point(coordinate("Latitude"), coordinate("Longitude")),
        place=next(filter(any, places), places[0]),
        details={"rating": int(stars[0]) if re.fullmatch(r"[1-5](\.0)?", stars := first(f"{_XMP}Rating")) else None},
        descriptions=every(f"{_DC}description", f"{_EXIF}UserComment"),
        titles=every(f"{_DC}title", f"{_PHOTOSHOP}Headline"),
        keywords=every(f"{_DC}subject") + [path[-1] for path in branches],
        people=_named_regions(root) + every(f"{_IPTC_EXT}PersonInImage") + filed_people,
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


def _named_regions(root: Element) -> list[str]:
    names = []
    for node in root.iter():
        for schema in _REGIONS:
            if set(_values(node, f"{schema}Type")) <= {"Face", "Pet"}:  # not a focus point or a bar code
                names += _values(node, f"{schema}Name")
        names += _values(node, _MICROSOFT_NAME)
    return names


def _location(structure: Element) -> tuple[str, str, str, str]:
    spot, town, region, country = (
        next((value for node in structure.iter() for value in _values(node, f"{_IPTC_EXT}{name}")), "")
        for name in ("Sublocation", "City", "ProvinceState", "CountryName")
    )
    return spot, town, region, country


def _degrees(text: str, side: str) -> float | None:
    """From "50,5.375N", "50,5,22N" or a signed decimal."""
    if not (match := _COORDINATE.fullmatch(text)):
        return None
    degrees = sum(abs(float(part or 0)) / 60**place for place, part in enumerate(match.groups()[:3]))
    return -degrees if (match[4] or side[:1].upper()) in ("S", "W") or text.startswith("-") else degrees
