"""Recognise a snapshot in the Hugging Face cache, whose files are links to blobs beside it."""

import os
import re
from pathlib import Path

HASH = re.compile(r"[0-9a-f]{40,64}")


def snapshot_of(folder: Path) -> Path | None:
    """The folder `datasets--OWNER--NAME/snapshots/COMMIT` that a resolved folder is, or is in."""
    for place in (folder, *folder.parents):
        repository = place.parent.parent
        if (
            HASH.fullmatch(place.name)
            and place.parent.name == "snapshots"
            and repository.name.startswith(("datasets--", "models--", "spaces--"))
        ):
            return place
    return None


def is_blob_link(root: Path, link: Path) -> bool:
    """Whether a link in the resolved folder `root` leads to one of its own repository's blobs."""
    snapshot = snapshot_of(root)
    if not (snapshot and link.is_symlink()):
        return False
    repository = snapshot.parent.parent
    blob = Path(os.path.normpath(link.parent / link.readlink()))
    content = link.resolve()
    # The blob may itself be a link, into a store that the cache's repositories share.
    homes = (repository / "blobs", repository.parent / "blobs" / content.name[:2])
    return (
        blob.parent == homes[0] and content.parent in homes and bool(HASH.fullmatch(content.name))
    )
