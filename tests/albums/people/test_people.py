import numpy as np
import pytest
from PIL import Image

from albums import face_editing
from albums.library import Library
from albums.people.grouping import Crowd, grouped
from pretrained.faces import LIKENESS, SFACE, Likeness
from tests.albums.making import by_name, exif_of, names, traces, unit, xmp_of
from tests.painted_faces import StripeFaces, index_faces, portrait

FAMILY = {"1.jpg": "rg", "2.jpg": "r", "3.jpg": "-gr", "4.jpg": "b", "5.jpg": "o", "6.jpg": "o"}
REGION = """<rs:Regions><rdf:Description><rs:RegionList><rdf:Bag><rdf:li><rdf:Description rs:Name="Tom" rs:Type="Face">
<rs:Area xmlns:a="http://ns.adobe.com/xmp/sType/Area#" a:x="0.5" a:y="0.6"/>
</rdf:Description></rdf:li></rdf:Bag></rs:RegionList></rdf:Description></rs:Regions>"""


@pytest.fixture
def family(library, folder):
    for day, (name, people) in enumerate(FAMILY.items(), 1):
        portrait(folder / name, people, f"2020-01-0{day}T10:00:00")
    index_faces(library, folder)
    return library


def face(library, name, at=0):
    return library.faces.in_photos([by_name(library)[name].id])[at]


def showing(library, name):
    return sorted(names(library, library.labelled(name)))


def test_groups_come_commonest_first_and_have_no_names(family):
    assert [(person.photos, person.name) for person in family.faces.people()] == [(3, None), (2, None), (2, None)]
    assert face(family, "4.jpg").person is None and family.people() == []


def test_one_named_face_names_the_others_and_later_ones_until_it_is_undone(family, folder):
    face_editing.name_faces(family, [face(family, "2.jpg").id], "Anna")
    portrait(folder / "7.jpg", "br")
    index_faces(family, folder)
    assert showing(family, "Anna") == ["1.jpg", "2.jpg", "3.jpg", "7.jpg"]
    family.corrections.undo(family.corrections.all()[0].id)
    assert family.people() == []


def test_a_refusal_outlasts_new_photos(family, folder):
    face_editing.name_person(family, face(family, "2.jpg").person, "Anna")
    face_editing.refuse(family, [face(family, "1.jpg").id])
    portrait(folder / "7.jpg", "r")
    index_faces(family, folder)
    assert showing(family, "Anna") == ["2.jpg", "3.jpg", "7.jpg"]
    family.corrections.undo(family.corrections.all()[-1].id)
    assert "1.jpg" in showing(family, "Anna")


def test_another_name_takes_one_face_out_of_its_group(family):
    face_editing.name_person(family, face(family, "2.jpg").person, "Anna")
    face_editing.name_faces(family, [face(family, "2.jpg").id], "Eva")
    assert (showing(family, "Anna"), showing(family, "Eva")) == (["1.jpg", "3.jpg"], ["2.jpg"])


def test_likely_matches_are_offered_and_confirmed_or_refused(family):
    face_editing.name_person(family, face(family, "2.jpg").person, "Anna")
    (likely,) = family.faces.likely("Anna")
    face_editing.refuse(family, [likely.id], "Anna")
    assert family.faces.likely("Anna") == []
    face_editing.name_faces(family, [likely.id], "Anna")
    assert len(showing(family, "Anna")) == 5


def test_merging_renaming_and_hiding(family):
    face_editing.merge(family, [face(family, name).person for name in ("2.jpg", "5.jpg")])
    face_editing.name_person(family, face(family, "6.jpg").person, "Ana")
    family.corrections.add("relation", [], "wife: Ana")
    face_editing.name_person(family, face(family, "6.jpg").person, "Anna")
    face_editing.hide(family, [green := face(family, "3.jpg").person])
    assert [(each.name, each.photos, each.is_hidden) for each in family.faces.people()] == [
        ("Anna", 5, 0),
        (None, 2, 1),
    ]
    assert (family.people(), family.corrections.facts("relation")) == (["Anna"], [("wife", "Anna")])
    face_editing.show_again(family, green)
    assert not face(family, "3.jpg").is_hidden


def test_a_region_from_another_program_seeds_a_name(family, folder):
    portrait(folder / "7.jpg", "rg", xmp=xmp_of(REGION))
    index_faces(family, folder)
    assert showing(family, "Tom") == ["1.jpg", "3.jpg", "7.jpg"]


def test_names_outlast_a_new_model_and_a_rebuilt_index(family, folder):
    face_editing.name_faces(family, [face(family, "3.jpg", 1).id], "Anna")
    index_faces(family, folder, StripeFaces("newer"))
    assert showing(family, "Anna") == ["1.jpg", "2.jpg", "3.jpg"]
    family.store.close()
    for file in family.home.glob("library.sqlite*"):
        file.unlink()
    index_faces(rebuilt := Library(family.home), folder)
    assert showing(rebuilt, "Anna") == ["1.jpg", "2.jpg", "3.jpg"]


def test_excluding_the_named_face_takes_the_name_away(family, folder):
    portrait(folder / "private" / "7.jpg", "r")
    index_faces(family, folder)
    face_editing.name_faces(family, [face(family, "7.jpg").id], "Zebedee")
    family.exclude(folder / "private")
    assert family.people() == [] and traces(family, "Zebedee") == []


def without_faces(library, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("LOOKBACK_FACE_MODEL", "off")
        return Library(library.home)


def test_turning_faces_off_erases_them_and_every_photo_keeps_its_names(family, folder, monkeypatch):
    portrait(folder / "7.jpg", "-g", xmp=xmp_of(REGION))
    index_faces(family, folder)
    face_editing.name_faces(family, [face(family, "2.jpg").id], "Eva")
    face_editing.name_faces(family, [face(family, "2.jpg").id], "Ana")
    family.corrections.add("rename", [], "Ana: Anna")
    before = {name: set(each.people) for name, each in by_name(family).items()}
    library = without_faces(family, monkeypatch)
    assert not library.store.value("SELECT count(*) FROM faces") and before["3.jpg"] == {"Anna", "Tom"}
    assert {name: set(each.people) for name, each in by_name(library).items()} == before
    index_faces(library, folder)
    assert {each.name: each.photos for each in library.faces.people() if each.name} == {"Anna": 3, "Tom": 3}


def test_with_faces_off_one_undo_still_takes_the_name_from_all(family, monkeypatch):
    face_editing.name_faces(family, [face(family, "2.jpg").id], "Anna")
    library = without_faces(family, monkeypatch)
    assert showing(library, "Anna") == ["1.jpg", "2.jpg", "3.jpg"]
    library.corrections.undo(library.corrections.all()[0].id)
    assert library.people() == []


@pytest.mark.parametrize("named_by", ["the user", "a file"])
def test_refusing_the_face_that_was_named_leaves_the_others_their_name(family, folder, named_by):
    portrait(folder / "7.jpg", "-r", xmp=xmp_of(REGION if named_by == "a file" else ""))
    index_faces(family, folder)
    if named_by == "the user":
        face_editing.name_faces(family, [face(family, "7.jpg").id], "Tom")
    refusal = family.corrections.add("not_person", [], "Tom", [face(family, "7.jpg")])
    assert showing(family, "Tom") == ["1.jpg", "2.jpg", "3.jpg"]
    index_faces(family, folder, StripeFaces("newer"))
    assert showing(family, "Tom") == ["1.jpg", "2.jpg", "3.jpg"]
    family.corrections.undo(refusal.id)
    assert len(showing(family, "Tom")) == 4


@pytest.mark.parametrize(("typed_on", "was"), [("person", "Eva"), ("person", ""), ("face", "Eva")])
def test_a_name_that_would_merge_two_people_is_stored_only_when_that_is_meant(family, typed_on, was):
    face_editing.name_person(family, face(family, "2.jpg").person, "Anna")
    if was:
        face_editing.name_faces(family, [face(family, "5.jpg").id], was)
    other, before = face(family, "5.jpg"), family.corrections.all()
    name, whom = (
        (face_editing.name_person, other.person) if typed_on == "person" else (face_editing.name_faces, [other.id])
    )
    with pytest.raises(face_editing.MergeError, match="the same person"):
        name(family, whom, "anna")
    assert family.corrections.all() == before and len(showing(family, "Anna")) == 3
    name(family, whom, "anna", may_merge=True)
    assert len(showing(family, "Anna")) == 5


def test_without_the_models_all_else_works_and_the_cause_is_kept(library, folder):
    portrait(folder / "1.jpg", "r")
    assert index_faces(library, folder, StripeFaces(problem="No network.")).embedded == 1
    assert library.faces.problem() == "No network."
    index_faces(library, folder)
    assert library.faces.problem() is None and face(library, "1.jpg")


def groups_of(angles, is_clear, frames=None):
    vectors = unit(np.c_[np.cos(np.radians(angles)), np.sin(np.radians(angles))]).astype(np.float32)
    crowd = Crowd(vectors, np.array(is_clear, bool), frames or range(len(angles)), [None] * len(angles))
    return grouped(crowd, np.full(len(angles), -1), Likeness(*np.cos(np.radians([20, 24, 40])))).tolist()


def test_unclear_faces_join_a_group_but_bridge_none():
    assert groups_of([0, 1, 25, 26, 9, 10, 11, 13], [1, 1, 1, 1, 0, 0, 0, 0]) == [0, 0, 2, 2, 0, 0, 0, 7]


def test_two_faces_in_one_photo_are_two_people():
    assert groups_of([0, 1, 5], [1, 1, 1], frames=["a", "b", "a"]) == [0, 0, 2]


@pytest.mark.parametrize("suffix", [".jpg", ".heic", ".avif"])
@pytest.mark.parametrize(
    ("orientation", "stored", "x", "y"),
    [
        (3, Image.Transpose.ROTATE_180, 0.17, 0.4),
        (6, Image.Transpose.ROTATE_90, 0.6, 0.17),
        (8, Image.Transpose.ROTATE_270, 0.4, 0.83),
    ],
)
def test_a_turned_photos_region_lands_on_its_face(library, folder, tmp_path, suffix, orientation, stored, x, y):
    portrait(upright := tmp_path / "upright.png", "rgb")
    path = folder / f"a{suffix}"
    Image.open(upright).transpose(stored).save(path, exif=exif_of(Orientation=orientation).tobytes())
    path.with_suffix(".xmp").write_bytes(xmp_of(REGION.replace('"0.5"', f'"{x}"').replace('a:y="0.6"', f'a:y="{y}"')))
    index_faces(library, folder)
    assert [face(library, path.name, at).name for at in range(3)] == [None, None, "Tom"]


def test_stricter_limits_part_the_groups_that_nobody_has_named(library, folder):
    for name, people in {"1.jpg": "rg", "2.jpg": "rg", "3.jpg": "o", "4.jpg": "o"}.items():
        portrait(folder / name, people)
    lenient = StripeFaces()
    lenient.likeness = Likeness(0.85, 0.8, 0.7)
    index_faces(library, folder, lenient)
    face_editing.name_person(library, face(library, "1.jpg", 1).person, "Anna")
    assert face(library, "1.jpg").person == face(library, "3.jpg").person
    index_faces(library, folder)
    assert face(library, "2.jpg").person == face(library, "1.jpg").person != face(library, "3.jpg").person
    assert showing(library, "Anna") == ["1.jpg", "2.jpg"]


def test_sface_keeps_look_alike_siblings_apart():
    """Each one's faces have a cosine of 0.7 with each other, and of 0.5 with the other's."""
    own = np.repeat(np.eye(2), 4, axis=0)
    vectors = np.hstack([np.full((8, 1), 0.5**0.5), own * 0.2**0.5, np.eye(8) * 0.3**0.5]).astype(np.float32)
    crowd = Crowd(vectors, np.ones(8, bool), range(8), [1] * 8)
    assert grouped(crowd, np.full(8, -1), LIKENESS[SFACE]).tolist() == [0] * 4 + [4] * 4
