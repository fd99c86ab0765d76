"""Open whatever the user named: by its manifest if it has one, and otherwise by drafting one."""

import hashlib
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ..errors import InputError
from ..loaders.sources.addresses import is_address, pinned
from ..loaders.sources.release import MANIFEST_NAME, Release, find_manifest, open_release
from ..manifest.model import Manifest
from ..manifest.sections import File
from ..manifest.toml_files import toml_text, validated
from ..text import fold
from ..warehouse.rows import Rows

UNSURE_MARK = re.compile(r"^[ \t]*(?:([\w-]+)[ \t]*=.*)?#[ \t]*UNSURE\b:?(.*)", re.MULTILINE)


class Request(NamedTuple):
    source: str | Path
    answers: dict[str, Any] = {}
    """The values of --label, --item, --annotator, --positive and --files."""
    command: str | None = None
    """The command that a question repeats; None in Python."""
    data: Path | None = None
    ref: str | None = None
    refresh: bool = False
    say: Callable[[str], object] = lambda message: None
    shown_as: str | None = None


class Opened(NamedTuple):
    release: Release
    notes: Rows
    """The rows of the table `reading_notes`."""
    drafted: str | None = None
    """The manifest's text, if it was drafted."""


def _marks(text: str) -> Rows:
    found = UNSURE_MARK.findall(text)
    return [{"kind": "unsure", "key": key or None, "note": note.strip()} for key, note in found]


def _bare_release(request: Request) -> tuple[Release, str, str | None]:
    """Where the files are, what to call them, and the one file that the source names, if any."""
    if is_address(request.source):
        remote, file = pinned(str(request.source), request.ref)
        name = PurePosixPath(remote.github or remote.huggingface or "", remote.folder)
        manifest = Manifest.model_construct(remote=remote)
        release = Release(manifest, Path(), request.data, refresh=request.refresh, by_address=True)
        return release, "_".join(name.parts[1:][-2:] or name.parts), file
    if request.ref or request.data:
        option = "--ref" if request.ref else "--data"
        raise InputError(
            f"{option} needs a manifest or a web address, and {request.source} is neither"
        )
    path = Path(request.source)
    folder, file = (path.parent, path.name) if path.is_file() else (path, None)
    name = path.name.split(".")[0] if file else path.resolve().name
    return Release(Manifest.model_construct(), folder, refresh=request.refresh), name, file


def drafted(request: Request) -> Opened:
    # Drafting imports NumPy, which a load with a manifest need not wait for.
    from .gathering import Stranger
    from .questions import Asker
    from .readings import Answers
    from .strangers import draft_manifest

    release, name, file = _bare_release(request)
    given: dict[str, Any] = {
        key: tuple(v) if isinstance(v, list) else v for key, v in request.answers.items() if v
    }
    answers = Answers(**given)
    roles = [fold(name) for own in answers[:3] for name in dict.fromkeys(own)]
    for name in (name for name in roles if roles.count(name) > 1):
        raise InputError(f"{name!r} is given for two of --label, --item and --annotator")
    if answers.encoding:
        validated(File, {"path": name, "encoding": answers.encoding}, "--encoding")
    asker = Asker(
        request.command,
        str(request.source) if request.shown_as is None else request.shown_as,
        answers,
    )
    text, summary = draft_manifest(Stranger(release, name, asker, request.say, file))
    manifest = validated(Manifest, tomllib.loads(text), "the drafted manifest")
    notes = [{"kind": "read", "key": None, "note": line} for line in summary] + _marks(text)
    return Opened(
        replace(release, manifest=manifest, used={}, searches=set(), notes={}), notes, text
    )


def opened(request: Request) -> Opened:
    path = find_manifest(request.source)
    if not path:
        return drafted(request)
    for option in (option for option, value in request.answers.items() if value):
        raise InputError(f"--{option} is for files that have no manifest. Edit {path} instead")
    release = open_release(request.source, request.data, request.ref, request.refresh)
    return Opened(release, _marks(toml_text(path)))


def write_draft(request: Request) -> tuple[Path, Rows]:
    """Write the manifest beside local files, or for remote ones into the current folder."""
    source = Path(request.source)
    folder = Path() if is_address(request.source) else source.parent if source.is_file() else source
    target = folder / MANIFEST_NAME
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if target.exists() or target.is_symlink():
        raise InputError(f"{target} exists, and was left as it is")
    found = drafted(request)
    with target.open("x", encoding="utf-8") as file:
        file.write(found.drafted or "")
    return target, found.notes


def outside_of(release: Release, source: str) -> Path | None:
    """Where an audit's warehouse goes if the current folder is the release's. It stays as it is."""
    from platformdirs import user_cache_path

    folder = release.home.resolve()
    if release.by_address or not Path(source).is_dir() or not Path.cwd().is_relative_to(folder):
        return None
    cache = Path(os.environ.get("LABELAUDIT_CACHE") or user_cache_path("labelaudit"))
    own = hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]
    return cache / "warehouses" / own / f"{release.manifest.name}.duckdb"
