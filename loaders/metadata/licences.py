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

NO_LICENCE = {"none", "no licence", "no license", "missing"}
LICENCE_FILES = ("LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "LICENCE.md", "COPYING")
# Short names that have only one SPDX id.
SHORT_NAMES = {
    "cc0": "CC0-1.0",
    "cc-zero-1.0": "CC0-1.0",
    "odbl": "ODbL-1.0",
    "odc-by": "ODC-By-1.0",
    "pddl": "PDDL-1.0",
    "bsd-2": "BSD-2-Clause",
    "bsd-3": "BSD-3-Clause",
}
# Phrases that identify the full text of a common licence, the more specific first.
TEXTS = {
    r"permission is hereby granted, free of charge.*the above copyright notice": "MIT",
    r"apache license,? version 2\.0": "Apache-2.0",
    r"cc0 1\.0 universal": "CC0-1.0",
    r"gnu affero general public license version 3": "AGPL-3.0-only",
    r"gnu lesser general public license version 3": "LGPL-3.0-only",
    r"gnu general public license version 3": "GPL-3.0-only",
    r"gnu general public license version 2": "GPL-2.0-only",
    r"mozilla public license,? version 2\.0": "MPL-2.0",
    r"redistribution and use in source and binary forms.*neither the name": "BSD-3-Clause",
    r"redistribution and use in source and binary forms": "BSD-2-Clause",
    r"free and unencumbered software released into the public domain": "Unlicense",
}
CREATIVE_COMMONS = re.compile(
    r"attribution([- ]non-?commercial)?([- ]share-?alike)?([- ]no-?deriv\w*)? "
    r"(?:licen[sc]e )?(\d\.\d)"
)


def _creative_commons(text: str) -> str | None:
    if found := CREATIVE_COMMONS.search(text):
        parts = zip(("-NC", "-SA", "-ND"), found.groups(), strict=False)
        return f"CC-BY{''.join(part for part, given in parts if given)}-{found[4]}"
    return None


def spdx_id(stated: str) -> str | None:
    """The SPDX id that a name such as "CC BY 4.0" or "Apache License 2.0" stands for."""
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    plain = re.sub(r"^.*creativecommons\.org/\w+/|/(deed|legalcode).*", "", stated.lower())
    plain = re.sub(r"creative commons|^(?=by\b|zero\b)", "cc ", plain)
    plain = re.sub(r"\b(the|licen[sc]e|version|international)\b|v(?=\d)|[,/_–-]", " ", plain)
    dashed = "-".join(re.sub(r"(?<=[a-z]{3})(?=\d)", " ", plain).split())
    # One name of several would hide the others.
    spelt_out = None if re.search(r"\b(and|or)\b", plain) else _creative_commons(stated.lower())
    for spelling in (stated, SHORT_NAMES.get(dashed, dashed), f"{dashed}.0", spelt_out or ""):
        try:
            found = str(canonicalize_license_expression(spelling))
        except InvalidLicenseExpression:
            continue
        if "LicenseRef-" not in found:
            return " OR ".join(sorted(re.sub(r"(GPL-\d\.\d)$", r"\1-only", found).split(" OR ")))
    return None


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
    text = " ".join(_head(path)[:3000].lower().split())
    found = (spdx for pattern, spdx in TEXTS.items() if re.search(pattern, text))
    return (
        _creative_commons(text) or next(found, None) or spdx_id(text[:60]) or "unrecognised terms"
    )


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


def _implied(release: Release) -> Iterator[Licence]:
    """Statements that the manifest does not list. A LICENSE file may cover only the code."""
    listed, remote = release.manifest.licences, release.manifest.remote
    folder = release.data or release.home
    named = {entry.file for entry in listed}
    # Files beside the manifest say nothing of a revision that was downloaded.
    for name in (*LICENCE_FILES, "README.md") if release.data or not remote else ():
        path = folder / name
        if name not in named and path.is_file() and not path.is_symlink():
            if name != "README.md":
                yield Licence(scope="repository", file=name)
            elif "license" in (_card(path) or {}):
                yield Licence(file=name, place="dataset card")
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
            spdx = spdx_id(stated)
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
