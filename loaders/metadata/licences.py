"""What the manifest, local files and hosting services say about licence and access."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...manifest.sections import Licence
from ...warehouse.rows import Rows
from ..sources.release import Release
from .licence_names import spdx_id
from .licence_texts import notice_id, text_id

NO_LICENCE = {"none", "no licence", "no license", "missing"}
LICENCE_FILES = ("LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "LICENCE.md", "COPYING")


def _head(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(1 << 18)


def _card(path: Path) -> dict[str, Any] | None:
    """The YAML header of a dataset card."""
    header = re.match(r"---\s*\n(.*?)\n---", _head(path), re.DOTALL)
    if not header:
        return None
    from ruamel.yaml import YAML, YAMLError

    try:
        keys = YAML(typ="safe").load(header[1])
    except (YAMLError, RecursionError, ValueError):
        raise InputError(f"{path.name}: the dataset card's header is not valid YAML") from None
    return keys if isinstance(keys, dict) else {}


def _card_licence(card: dict[str, Any]) -> str:
    stated = card.get("license") or "none"
    names = [
        name for name in (stated if isinstance(stated, list) else [stated]) if isinstance(name, str)
    ]
    own = card.get("license_name")
    names = [own if name == "other" and isinstance(own, str) else name for name in names]
    return " AND ".join(sorted(names)) or "none"


def _file_licence(path: Path) -> str:
    if (card := _card(path)) is not None:
        return _card_licence(card)
    return text_id(_head(path)) or "unrecognised terms"


def _refreshed(entry: Licence, access: Rows) -> Licence:
    from ..sources.remote import metadata

    today = datetime.date.today().isoformat()
    if entry.github:
        licence = metadata("github_api", f"repos/{entry.github}").get("license")
        stated = (licence.get("spdx_id") or "NOASSERTION") if isinstance(licence, dict) else "none"
        stated = "unrecognised terms" if stated == "NOASSERTION" else str(stated)
    else:
        dataset = metadata("huggingface", f"api/datasets/{entry.huggingface}")
        card = dataset.get("cardData")
        stated = _card_licence(card if isinstance(card, dict) else {})
        if gated := dataset.get("gated"):
            terms = f"gated on Hugging Face ({gated} approval)"
            access.append({"dimension": "all", "slice": "all", "access": terms, "checked": today})
    return entry.model_copy(update={"licence": stated, "checked": today})


def statements_in(folder: Path) -> Iterator[Licence]:
    """The files that a load reads unasked. A LICENSE file may cover only the code."""
    for name in (*LICENCE_FILES, "README.md"):
        path = folder / name
        if path.is_file() and not path.is_symlink():
            if name != "README.md":
                yield Licence(scope="repository", file=name)
            elif "license" in (_card(path) or {}):
                yield Licence(file=name, place="dataset card")


def _implied(release: Release) -> Iterator[Licence]:
    """Statements that the manifest does not list."""
    listed, remote = release.manifest.licences, release.manifest.remote
    folder = release.data or release.home
    named = {entry.file for entry in listed}
    # Files beside the manifest say nothing of a revision that was downloaded.
    if release.data or not remote:
        yield from (entry for entry in statements_in(folder) if entry.file not in named)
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
            entry = _refreshed(entry, access)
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
