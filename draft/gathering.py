"""Gather a release's tables: choose its files, fetch them, and read each one."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError
from ..loaders.files.decoding import EncodingError
from ..loaders.files.reader import Reader
from ..loaders.metadata.cards import Config
from ..loaders.sources.archives import INSIDE, is_archive
from ..loaders.sources.release import Release
from ..text import counted
from . import hub
from .families import families
from .inventory import is_data, is_hidden, is_mapping, matching, may_be_data, without_documents
from .profiles import Sheet
from .questions import Asker
from .readings import Ask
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

    def patterns(self, sizes: dict[str, int]) -> list[str]:
        """What the user has kept to. A workbook's sheet follows its name, after a #."""
        given = self.asker.answers.files or filter(None, [self.file])
        return [own if own in sizes else own.partition("#")[0] for own in given]


@dataclass
class Gathered:
    sizes: dict[str, int]
    """The bytes of every file of the release."""
    files: list[str]
    """Those that may hold labels, the largest first."""
    config: Config | None
    sheets: list[Sheet] = field(default_factory=list)
    problems: dict[str, InputError] = field(default_factory=dict)
    """Why each of the others could not be read, the largest first."""


def _refuse_too_much(stranger: Stranger, files: list[str], sizes: dict[str, int]) -> None:
    n_bytes = sum(sizes[name] for name in files)
    is_unasked = stranger.release.repository and not stranger.patterns(sizes)
    if len(files) <= MAX_FILES and not (is_unasked and n_bytes > MAX_DOWNLOAD_BYTES):
        return
    depths = (Counter("/".join(name.split("/")[:depth]) for name in files) for depth in range(1, 9))
    parts = next((found for found in depths if len(found) > 1), Counter(files))
    question = (
        f"There are {counted(len(files), 'data file')} of {n_bytes / 1e6:,.0f} MB here. Without a "
        f"manifest, at most {MAX_FILES} are read, and at most {MAX_DOWNLOAD_BYTES >> 30} GB are "
        "downloaded unasked. Which hold the labels?"
    )
    candidates = [
        (f"{part}: {counted(n, 'file')}", {"files": (part,)}) for part, n in parts.most_common()
    ]
    raise stranger.asker.question(Ask(question, candidates))


def _sizes(stranger: Stranger) -> dict[str, int]:
    """Archives are looked into if they hold more than lies outside them, or are asked for."""
    release, file = stranger.release, stranger.file
    # A single file may lie in a folder of a great many others.
    if file and not release.by_address:
        sizes = {file: release.file(file, "data").stat().st_size}
    else:
        sizes = release.listing()
    patterns = stranger.patterns(sizes)
    kept = matching(sizes, patterns) if patterns else list(sizes)
    archives = [name for name in kept if is_archive(name) and not is_hidden(name)]
    n_loose = sum(sizes[name] for name in kept if is_data(name))
    if PACKING * sum(sizes[name] for name in archives) <= n_loose:
        archives = []
    archives += [
        found[1] for own in patterns if (found := INSIDE.fullmatch(own)) and found[1] in sizes
    ]
    _refuse_too_much(stranger, archives, sizes)
    release.fetch(archives, stranger.say)
    for name in archives:
        try:
            sizes |= release.archive(name, "data").listing()
        except InputError:
            if not n_loose:
                raise
    return sizes


def _chosen_files(stranger: Stranger, sizes: dict[str, int]) -> list[str]:
    patterns, source = stranger.patterns(sizes), stranger.asker.source
    for pattern in patterns:
        if not matching(sizes, [pattern]):
            raise InputError(f"{source} has no file {pattern}")
    kept = matching(sizes, patterns) if patterns else list(sizes)
    if found := [
        name for name in kept if is_data(name) or (name in patterns and not is_archive(name))
    ]:
        return without_documents(found)
    if found := list(filter(may_be_data, kept)):
        return found
    raise InputError(f"{source} has no CSV, TSV, text, JSON, Parquet or workbook file")


def _read(reader: Reader, name: str, stranger: Stranger) -> list[Sheet]:
    answers = stranger.asker.answers
    try:
        found = read_sheets(reader, name, {})
    except EncodingError:
        if not answers.encoding:
            raise
        found = read_sheets(reader, name, {"encoding": answers.encoding})
    tabs = [own.removeprefix(f"{name}#") for own in answers.files if own.startswith(f"{name}#")]
    if kept := [sheet for sheet in found if not tabs or sheet.keys.get("sheet") in tabs]:
        return kept
    raise InputError(f"{name} has no sheet {tabs[0]!r} with a table")


def gather(stranger: Stranger, reader: Reader) -> Gathered:
    sizes = _sizes(stranger)
    files, config, splits = _chosen_files(stranger, sizes), None, {}
    chosen = hub.choose_config(stranger.release, sizes, files)
    if isinstance(chosen, Ask):
        raise stranger.asker.question(chosen)
    if chosen:
        config, stated = chosen
        files, splits = list(stated), {name: split for name, split in stated.items() if split}
    _refuse_too_much(stranger, files, sizes)
    stranger.release.fetch([name for name in files if not INSIDE.fullmatch(name)], stranger.say)
    found = Gathered(sizes, sorted(files, key=lambda name: (-sizes[name], name)), config)
    for name in [name for name in found.files if not is_mapping(name)] or found.files:
        try:
            found.sheets += _read(reader, name, stranger)
        except InputError as error:
            found.problems[name] = error
    sheets = families(sorted(found.sheets, key=lambda sheet: sheet.name), splits)
    found.sheets = [with_texts_beside(sheet, sheets) for sheet in sheets]
    return found
