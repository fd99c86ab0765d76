"""What the manifest, local files and hosting services say about licence and access."""

import datetime
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ...manifest.sections import Licence
from ...warehouse.rows import Rows
from ..sources.folders import confined
from ..sources.release import Release
from .cards import card_keys, card_licence, states_licence
from .licence_names import spdx_id
from .licence_texts import notice_id, text_id

NO_LICENCE = {"none", "no licence", "no license", "missing"}
LICENCE_FILES = ("LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "LICENCE.md", "COPYING")
CARD = "README.md"


def _head(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(1 << 18)


def _file_licence(path: Path) -> str:
    if (card := card_keys(path)) is not None:
        return card_licence(card)
    return text_id(_head(path)) or "unrecognised terms"


def _audited_revision(entry: Licence, release: Release) -> str | None:
    """The release's revision, if the entry is about the release's own repository."""
    remote = release.manifest.remote
    own = remote and (remote.github if entry.github else remote.huggingface)
    is_own = own and own.lower() == (entry.github or entry.huggingface or "").lower()
    return release.revision if is_own else None


def _refreshed(entry: Licence, revision: str | None, access: Rows) -> Licence:
    from ..sources.hosts import GitHub, Hub

    today = datetime.date.today().isoformat()
    if entry.github:
        licence = GitHub(entry.github).licence(revision)
        stated = (licence.get("spdx_id") or "NOASSERTION") if isinstance(licence, dict) else "none"
        stated = "unrecognised terms" if stated == "NOASSERTION" else str(stated)
    else:
        dataset = Hub(entry.huggingface or "").details(revision)
        card = dataset.get("cardData")
        stated = card_licence(card if isinstance(card, dict) else {})
        if gated := dataset.get("gated"):
            terms = f"gated on Hugging Face ({gated} approval)"
            access.append({"dimension": "all", "slice": "all", "access": terms, "checked": today})
    return entry.model_copy(update={"licence": stated, "checked": today})


def statements_in(folder: Path) -> Iterator[Licence]:
    """The files that a load reads unasked. A LICENSE file may cover only the code."""
    root = folder.resolve()
    for name in (*LICENCE_FILES, CARD):
        path = root / name
        # Of links, only those of a Hugging Face snapshot are read.
        if path.is_file() and confined(root, path) == path:
            if name != CARD:
                yield Licence(scope="repository", file=name)
            elif states_licence(path):
                yield Licence(file=name, place="dataset card")


def _statements_in_repository(release: Release) -> Iterator[Licence]:
    """The licence files and the card of the release's folder, or else of the repository's root."""
    repository, remote = release.repository, release.manifest.remote
    if not (repository and remote):
        return
    listed = release.listing()
    own = {n: PurePosixPath(remote.folder, n).as_posix() for n in listed if "/" not in n}
    top = {name: name for name in repository.top_files()}
    for paths in (own, top):
        if files := [paths[name] for name in LICENCE_FILES if name in paths]:
            yield from (Licence(scope="repository", file=file) for file in files)
            break
    for paths in (own, top):
        if CARD in paths and states_licence(repository.file(paths[CARD])):
            yield Licence(file=paths[CARD], place="dataset card")
            break


def _implied(release: Release) -> Iterator[Licence]:
    """Statements that the manifest does not list."""
    listed, remote = release.manifest.licences, release.manifest.remote
    folder = release.data or release.home
    named = {entry.file for entry in listed}
    # Files beside the manifest say nothing of a revision that was downloaded.
    if release.data or not remote:
        yield from (entry for entry in statements_in(folder) if entry.file not in named)
    elif release.by_address:
        yield from (e for e in _statements_in_repository(release) if e.file not in named)
    if remote and release.refresh:
        if remote.github and not any(entry.github for entry in listed):
            yield Licence(scope="repository", github=remote.github)
        if remote.huggingface and not any(entry.huggingface for entry in listed):
            yield Licence(huggingface=remote.huggingface)


def licence_tables(release: Release) -> dict[str, Rows]:
    access: Rows = [dict(entry) for entry in release.manifest.access]
    licences = []
    for entry in (*release.manifest.licences, *_implied(release)):
        if release.refresh and (entry.github or entry.huggingface):
            entry = _refreshed(entry, _audited_revision(entry, release), access)
        stated = _file_licence(release.file(entry.file, "licence")) if entry.file else entry.licence
        if stated:
            spdx = spdx_id(stated) or notice_id(stated)
            service = "GitHub" if entry.github else "Hugging Face" if entry.huggingface else None
            licences.append(
                {
                    "scope": entry.scope.strip().lower(),
                    "place": entry.place or entry.file or service or "manifest",
                    "stated": stated,
                    "spdx": spdx,
                    "kind": "spdx"
                    if spdx
                    else "none"
                    if stated.lower() in NO_LICENCE
                    else "custom",
                    "url": entry.url,
                    "checked": entry.checked,
                }
            )
    return {"licences": licences, "access_terms": access}
