"""The commands that fill, list and trim the library."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from albums.photo import Photo
from assistant.wording import plural
from pretrained import names
from pretrained.errors import LookbackError
from pretrained.runtime import hub
from pretrained.runtime.hardware import expected_device
from ui.cli.home import home, open_library
from ui.cli.terminal import progress_bars, remark, say, say_json
from ui.notices import say_faces

if TYPE_CHECKING:
    from albums.library import Library
    from albums.people.faces import Face

SKIPPED_LISTED = 20
AsJson = Annotated[bool, typer.Option("--json", help="JSON, one object a line.")]


def index(folder: Annotated[Path | None, typer.Argument(help="By default, all of the library's.")] = None) -> None:
    """Add or refresh a folder.

    Returns when every pass is done.
    """
    library = open_library()
    if not (folders := [folder] if folder else library.folders()):
        raise LookbackError("The library has no folders yet. Name one.")
    faults = []
    for each in folders:
        try:
            _index(library, each)
        except LookbackError as error:
            faults.append(str(error))
    if faults:
        raise LookbackError("\n".join(faults))


def _index(library: "Library", folder: Path) -> None:
    from albums.indexing.indexer import index_folder, root_for
    from albums.indexing.lineup import every_pass

    with progress_bars() as on_progress:
        summary = index_folder(library, folder, every_pass(), on_progress)
    root = root_for(library, folder)
    skipped = [(path, reason) for path, reason in library.skipped() if path.is_relative_to(root)]
    for path, reason in skipped[:SKIPPED_LISTED]:
        remark(f"{path}: {reason}")
    if len(skipped) > SKIPPED_LISTED:
        remark(f"and {len(skipped) - SKIPPED_LISTED:,} more, which “lookback status” lists.")
    if problem := library.faces.problem():
        remark(f"Faces were not looked for. {problem}")
    say(
        f"{plural(summary.photos, 'photo')} in {root}. Files new or changed: {summary.read:,}; "
        f"gone: {summary.removed:,}; skipped: {summary.skipped:,}."
    )


def photos(as_json: AsJson = False) -> None:
    """List what the library knows."""
    library = open_library()
    for photo in library.all_photos():
        if as_json:
            say_json(_row(photo, library.faces.in_photos([photo.id])))
        else:
            details = (photo.taken, photo.place, photo.caption, None if photo.available else "(unavailable)")
            say("  ".join(str(part) for part in (photo.paths[0], *details) if part).replace("\n", " "))


def status() -> None:
    """Show counts, skipped files with their reasons, the models and the device."""
    library = open_library()
    counts, skipped = library.counts(), library.skipped()
    say(f"Library: {library.home}")
    say(f"Photos: {counts.photos:,} ({counts.searchable:,} searchable, {counts.unavailable:,} unavailable)")
    say(f"Among them: {plural(counts.videos, 'video')}, and {counts.copies:,} that answers leave out as copies")
    say(f"Faces: {say_faces(library)}")
    for label, folders in (("Folder", library.folders()), ("Excluded", library.excluded())):
        for folder in folders:
            say(f"{label}: {folder}")
    say(f"Skipped: {plural(counts.skipped, 'file')}")
    if counts.online_only:
        say(f"Online only, and left alone: {plural(counts.online_only, 'file')}")
    for reason, count in Counter(reason for _, reason in skipped).most_common():
        say(f"  {reason} ({count:,})")
        for path in (path for path, why in skipped if why == reason):
            say(f"    {path}")
    say("Models:")
    for name, use in names.USES.items():
        say(f"  {name}: {use}, {'downloaded' if hub.downloaded(name) else 'downloads on first use'}")
    say(f"Device: {expected_device()}")


def corrections(
    undo: Annotated[int | None, typer.Option(help="Take back the correction with this number.")] = None,
) -> None:
    """List the stored corrections, or undo one."""
    from assistant.teaching import describe, listing

    library = open_library()
    say(listing(library).text if undo is None else f"Undone: {describe(library.corrections.undo(undo))}.")


def forget(folder: Path) -> None:
    """Remove a folder's photos from the library, with all that was derived from them. The files stay."""
    say(f"Forgot {plural(open_library().forget(folder), 'photo')}.")


def exclude(folder: Path) -> None:
    """Forget a private sub-folder, and leave it out from now on."""
    say(f"Excluded {folder}, and forgot {plural(open_library().exclude(folder), 'photo')}.")


def include(folder: Path) -> None:
    """End a folder's exclusion."""
    open_library().include(folder)
    say(f"The photos in {folder} return when it is next indexed.")


def export(file: Path) -> None:
    """Write all that you have told Lookback to a new file."""
    told = open_library().export()
    try:
        file.touch(0o600, exist_ok=False)
    except FileExistsError as error:
        raise LookbackError(f"There is a {file} already. Name a new file.") from error
    file.write_bytes(told)
    say(f"Wrote your corrections and exclusions to {file}.")


def import_(file: Path) -> None:
    """Add an export's corrections and exclusions to the library."""
    corrections, exclusions = open_library().take_in(file)
    say(f"Added {plural(corrections, 'correction')} and {plural(exclusions, 'exclusion')}.")


def repair() -> None:
    """Check the store, and make a damaged one anew from its backup."""
    from albums.library import Library

    is_new = Library.repaired(home())
    say("The damaged store was set aside. Now run “lookback index”." if is_new else "The store is sound.")


def _row(photo: Photo, faces: list["Face"]) -> dict[str, Any]:
    return {
        "paths": [str(path) for path in photo.paths],
        "taken": photo.taken,
        "lat": photo.lat,
        "lon": photo.lon,
        "place": str(photo.place) if photo.place else None,
        "place_source": photo.place.source if photo.place else None,
        "width": photo.width,
        "height": photo.height,
        "caption": photo.caption,
        "keywords": photo.keywords,
        "people": photo.people,
        "available": photo.available,
        "kind": photo.kind,
        "duration": photo.duration,
        "camera": photo.details.camera,
        "favourite": bool(photo.details.favourite),
        "faces": [{"box": face.box, "person": face.person, "name": face.name, "second": face.second} for face in faces],
    }
