"""Read a release that has no manifest: rightly, or else ask."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..loaders.files.reader import Reader
from ..loaders.sources.archives import INSIDE, is_archive
from ..loaders.sources.release import Release
from ..text import counted, first_few
from ..warehouse.catalog import macros
from ..warehouse.quoting import literal
from ..warehouse.sessions import MOST_MEMORY_MB, limit_memory, new_session
from . import hub, names, writer
from .companions import link
from .datasets import datasets, is_aside
from .families import families
from .inventory import format_named, is_data, is_hidden, is_mapping, matching
from .profiles import Sheet, listed
from .proposals import best_reading
from .questions import Asker, which_dataset
from .readings import Answers, Ask, Reading, described
from .sections import drafted
from .sheets import read_sheets
from .side_by_side import with_texts_beside

MAX_FILES = 400
MAX_DOWNLOAD_BYTES = 2 << 30
PACKING = 3
"""About how many times smaller an archive is than its text."""


class Stranger(NamedTuple):
    release: Release
    """Where the files are. Its manifest is an empty one."""
    name: str
    asker: Asker
    say: Callable[[str], object]
    file: str | None
    """The one file to read, if the user named one."""


def _listing(stranger: Stranger) -> dict[str, int]:
    """The size of each file. Archives are looked into if they hold more than lies outside them."""
    release, file = stranger.release, stranger.file
    # A single file may lie in a folder of a great many others.
    is_lone = file and not release.by_address
    listing = (
        {file: release.file(file, "data").stat().st_size} if file and is_lone else release.listing()
    )
    patterns = _patterns(stranger, listing)
    own = matching(listing, patterns) if patterns else list(listing)
    archives = [name for name in own if is_archive(name) and not is_hidden(name)]
    n_loose = sum(listing[name] for name in own if is_data(name))
    if not PACKING * sum(listing[name] for name in archives) > n_loose:
        archives = []
    archives += [
        name
        for name in listing
        if is_archive(name) and any(p.startswith(f"{name}/") for p in patterns)
    ]
    _refuse_too_much(stranger, archives, listing)
    release.fetch(archives, stranger.say)
    for name in archives:
        try:
            listing |= release.archive(name, "data").listing()
        except InputError:
            if not n_loose:
                raise
    return listing


def _patterns(stranger: Stranger, listing: dict[str, int]) -> list[str]:
    """What the user has kept to. A workbook's sheet follows its name, after a #."""
    given = (
        [stranger.file]
        if stranger.file and not stranger.asker.answers.files
        else stranger.asker.answers.files
    )
    return [own if own in listing else own.partition("#")[0] for own in given]


def _chosen_files(stranger: Stranger, listing: dict[str, int]) -> list[str]:
    patterns = _patterns(stranger, listing)
    for pattern in patterns:
        if not matching(listing, [pattern]):
            raise InputError(f"{stranger.asker.source} has no file {pattern}")
    kept = matching(listing, patterns) if patterns else list(listing)
    found = [name for name in kept if is_data(name) or (name in patterns and not is_archive(name))]
    if not found:
        raise InputError(
            f"{stranger.asker.source} has no CSV, TSV, text, JSON, Parquet or workbook file"
        )
    return sorted(found)


def _refuse_too_much(stranger: Stranger, files: list[str], listing: dict[str, int]) -> None:
    n_bytes = sum(listing[name] for name in files)
    is_download = stranger.release.repository and not stranger.asker.answers.files
    if len(files) <= MAX_FILES and not (is_download and n_bytes > MAX_DOWNLOAD_BYTES):
        return
    depths = (Counter("/".join(name.split("/")[:depth]) for name in files) for depth in range(1, 9))
    parts = next((found for found in depths if len(found) > 1), Counter(files))
    candidates = [
        (f"{part}: {counted(n, 'file')}", {"files": (part,)}) for part, n in parts.most_common()
    ]
    question = (
        f"There are {counted(len(files), 'data file')} of {n_bytes / 1e6:,.0f} MB here. Without a "
        f"manifest, at most {MAX_FILES} are read, and {MAX_DOWNLOAD_BYTES >> 30} GB downloaded "
        "unasked. Which hold the labels?"
    )
    raise stranger.asker.question(Ask(question, candidates))


def _read(reader: Reader, files: list[str], answers: Answers) -> tuple[list[Sheet], dict[str, str]]:
    """The files' tables, and why each of the others could not be read."""
    sheets, problems = [], {}
    for name in files:
        tabs = [own.removeprefix(f"{name}#") for own in answers.files if own.startswith(f"{name}#")]
        try:
            found = read_sheets(reader, name)
            sheets += [sheet for sheet in found if not tabs or sheet.keys.get("sheet") in tabs]
        except InputError as error:
            problems[name] = str(error)
    return sheets, problems


def _no_reading(stranger: Stranger, sheets: list[Sheet]) -> InputError:
    answers, largest = stranger.asker.answers, max(sheets, key=lambda sheet: sheet.n_rows)
    own = largest.profile.own
    for option in ("label", "item", "annotator"):
        if getattr(answers, option) and all(
            answers.columns(option, s.profile) is None for s in sheets
        ):
            given = ", ".join(getattr(answers, option))
            return InputError(
                f"--{option} {given}: no file has such a column. {largest.name} has {first_few([c.name[:40] for c in own], 25)}"
            )
    candidates = [(described(c), {"label": (c.name,)}) for c in own if c.could_be_labels]
    if answers.label or not candidates:
        cause = "fits those answers" if any(answers[:3]) else "has a column that looks like labels"
        return InputError(
            f"no file here {cause}. docs/manifest.md says how to describe a release yourself"
        )
    return stranger.asker.question(
        Ask(f"Which column of {largest.name} holds the labels?", candidates)
    )


def _belonging(group: list[Reading], sheets: list[Sheet], rivals: list[Sheet]) -> list[str]:
    """The files that a dataset's own reading joins, or may."""
    reading = group[0]
    # Gold for the ratings is a reading too, but no rival.
    rivals = [
        s
        for s in rivals
        if not any(r.profile.sheet is s and reading.rated and not r.rated for r in group)
    ]
    joined = (entry["path"] for entry in reading.profile.sheet.keys.get("join", []))
    linked = (
        sheet.path
        for sheet in sheets
        if sheet not in rivals and (found := link(reading, sheet.profile)) and found.is_proven
    )
    return [name for path in (*joined, *linked) for name in listed(path)]


def _main_reading(stranger: Stranger, sheets: list[Sheet], problems: list[str]) -> Reading:
    answers = stranger.asker.answers
    readings = [
        r
        for sheet in sheets
        if (r := best_reading(sheet, answers, f"{stranger.name} {sheet.name}"))
    ]
    if not readings:
        raise InputError(problems[0]) if problems else _no_reading(stranger, sheets)
    groups = datasets(readings)
    if len(groups) > 1:
        rivals = [r.profile.sheet for r in readings if r.is_strong and (r.rated or not is_aside(r))]
        beside = [_belonging(group, sheets, rivals) for group in groups]
        raise stranger.asker.question(which_dataset(groups, beside))
    if ask := groups[0][0].ask:
        raise stranger.asker.question(ask)
    return groups[0][0]


def _draft(stranger: Stranger, reader: Reader) -> tuple[str, list[str]]:
    release, answers = stranger.release, stranger.asker.answers
    listing = _listing(stranger)
    files = _chosen_files(stranger, listing)
    config, stated = None, {}
    chosen = hub.choose_config(release, listing, files)
    if isinstance(chosen, Ask):
        raise stranger.asker.question(chosen)
    if chosen:
        config, stated = chosen
        files = list(stated)
    _refuse_too_much(stranger, files, listing)
    release.fetch([name for name in files if not INSIDE.fullmatch(name)], stranger.say)
    tables = [name for name in files if not is_mapping(name)] or files
    sheets, problems = _read(reader, tables, answers)
    if not sheets:
        raise InputError(
            problems[max(problems, key=listing.__getitem__)]
            if problems
            else "--files names no sheet of the workbook"
        )
    sheets = families(sheets, {name: split for name, split in stated.items() if split})
    sheets = [with_texts_beside(sheet, sheets) for sheet in sheets]
    reading = _main_reading(stranger, sheets, [problems[n] for n in problems if format_named(n)])
    sheet = reading.profile.sheet
    # A lesser file must not stand in for one that could not be read.
    size = sum(listing[name] for name in sheet.files)
    for name, problem in problems.items():
        is_part = names.split_of(name)[1] == names.split_of(sheet.name)[1]
        if is_part or (
            listing[name] > size
            and format_named(name)
            and not (reading.rated and reading.is_strong)
        ):
            raise InputError(problem)
    class_names = hub.class_names(reader, sheet, config)
    if mapping := hub.mapping_file(reader, sheet, listing):
        class_names[""] = mapping[1]
    draft = drafted(reading, sheets, answers, class_names)
    task = draft.keys["tasks"][0]
    if mapping and task.get("map") == mapping[1]:
        task["map_file"] = mapping[0]
        del task["map"]
    if config and (claims := hub.size_claims(config, sheet, listing)):
        draft.keys["claims"] = claims
    name = re.sub(r"[^\w-]+", "_", stranger.name).strip("_")[:100] or "release"
    remote = release.manifest.remote
    draft.keys = (
        {"name": name}
        | ({"remote": remote.model_dump(exclude_defaults=True)} if remote else {})
        | draft.keys
    )
    used = writer.files_read(draft) | {task.get("map_file"), *problems}
    unused = sorted((name for name in files if name not in used), key=lambda name: -listing[name])
    unread = sorted(problems, key=lambda name: -listing[name])
    summary = list(writer.summary(draft, unused, unread))
    return writer.manifest_text(draft, summary), summary


def draft_manifest(stranger: Stranger) -> tuple[str, list[str]]:
    """A manifest's text, and a few lines on how it reads the files. Raises a Question if unsure."""
    with tempfile.TemporaryDirectory() as scratch, new_session() as connection:
        limit_memory(connection, MOST_MEMORY_MB)
        connection.execute(
            ";".join([f"set temp_directory = {literal(scratch)}", *macros().values()])
        )
        return _draft(stranger, Reader(connection, stranger.release, Path(scratch)))
