"""The commands that fill, list and trim the library."""

import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from albums.files.disk import true_path
from albums.indexing.progress import SEALING, Progress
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
    for folder in library.folders():
        say(f"Folder: {folder}")
    for folder in library.excluded():
        say(f"Excluded: {folder}")
        _offer_copies(library, folder)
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
    redo: Annotated[int | None, typer.Option(help="Store the undone correction with this number again.")] = None,
) -> None:
    """List the stored corrections, or undo or redo one."""
    from assistant.teaching import describe, listing

    if undo is not None and redo is not None:
        raise LookbackError("Give --undo or --redo, not both.")
    library = open_library()
    if undo is not None:
        say(f"Undone: {describe(library.corrections.undo(undo))}.")
        remark(f"“lookback corrections --redo {undo}” stores it again.")
    elif redo is not None:
        say(f"Stored again: {describe(library.corrections.redo(redo))}.")
    else:
        say(listing(library).text)
        if undone := library.corrections.undone():
            say("\n".join(["Undone, and kept for --redo:", *(f"{each.id}. {describe(each)}" for each in undone)]))


def forget(folder: Path) -> None:
    """Remove a folder's photos from the library, with all that was derived from them. The files stay."""
    library = open_library()
    say(f"Forgot {plural(library.forget(folder), 'photo')}.")
    if true_path(folder) == library.dropped:
        say(f"Lookback's copies of them are now in {library.removed}.")
    _offer_copies(library, folder)


def exclude(
    folder: Path,
    copies: Annotated[
        bool, typer.Option("--copies", help="Also take out its photos' copies in other folders.")
    ] = False,
) -> None:
    """Forget a private sub-folder, and leave it and its photos out from now on."""
    library = open_library()
    with progress_bars() as on_progress:
        count = library.exclude(folder, lambda done, total: on_progress(Progress(SEALING, done, total)))
    count += library.privacy.exclude_copies(folder) if copies else 0
    say(f"Excluded {folder}, and forgot {plural(count, 'photo')}.")
    _offer_copies(library, folder)


def _offer_copies(library: "Library", folder: Path) -> None:
    if not (ids := library.privacy.copies(folder)):
        return
    say(f"Other folders have {plural(len(ids), 'photo')} of {folder} too, which Lookback still shows:")
    for photo in library.photos(ids[:SKIPPED_LISTED]):
        say(f"  {photo.paths[0]}")
    if len(ids) > SKIPPED_LISTED:
        say(f"  and {len(ids) - SKIPPED_LISTED:,} more")
    say(f"To take those out as well: lookback exclude --copies {shlex.quote(str(folder))}")


def include(folder: Path) -> None:
    """End a folder's exclusion, or let in the copies of excluded photos that it holds."""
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
    """Check the store and told.json, and make a damaged one anew from the other."""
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
