"""Read a release that has no manifest: rightly, or else ask."""

import re
import tempfile
from pathlib import Path

from ..errors import InputError
from ..loaders.files.decoding import EncodingError
from ..loaders.files.reader import Reader
from ..text import first_few
from ..warehouse.catalog import macros
from ..warehouse.quoting import literal
from ..warehouse.sessions import MOST_MEMORY_MB, limit_memory, new_session
from . import hub, names, writer
from .companions import link
from .datasets import datasets, is_aside
from .featured import featured
from .gathering import Gathered, Stranger, gather
from .inventory import format_named
from .profiles import Sheet, listed
from .proposals import best_reading
from .questions import which_dataset
from .readings import Ask, Reading, described
from .sections import Draft, drafted

ENCODINGS = {"cp1252": "Windows, Western", "latin-1": "Latin-1", "gb18030": "Chinese"}


def _unreadable(stranger: Stranger, error: InputError) -> InputError:
    """Only the user can say which encoding a file has."""
    if not isinstance(error, EncodingError) or stranger.asker.answers.encoding:
        return error
    candidates = [(about, {"encoding": (name,)}) for name, about in ENCODINGS.items()]
    question = (
        f"{error.place}: not UTF-8 text. Which encoding does it have? Any other name works too."
    )
    return stranger.asker.question(Ask(question, candidates))


def _refuse_lesser_file(stranger: Stranger, found: Gathered, reading: Reading | None) -> None:
    """What could be read must not stand in for a larger table, or a split, that could not."""
    files = reading.profile.sheet.files if reading else {}
    n_bytes = sum(found.sizes[name] for name in files)
    is_outweighed = reading and reading.rated and reading.is_strong
    for name, error in found.problems.items():
        is_split = names.split_of(name)[1] in (names.split_of(own)[1] for own in files)
        is_table = format_named(name) or isinstance(error, EncodingError) or not found.sheets
        if is_split or (is_table and found.sizes[name] > n_bytes and not is_outweighed):
            raise _unreadable(stranger, error)


def _no_reading(stranger: Stranger, sheets: list[Sheet]) -> InputError:
    answers, largest = stranger.asker.answers, max(sheets, key=lambda sheet: sheet.n_rows)
    own = largest.profile.own
    for option in ("label", "item", "annotator"):
        if all(answers.columns(option, sheet.profile) is None for sheet in sheets):
            given, known = ", ".join(getattr(answers, option)), [c.name[:40] for c in own]
            return InputError(
                f"--{option} {given}: no file has such a column. "
                f"{largest.name} has {first_few(known, 25)}"
            )
    candidates = [(described(c), {"label": (c.name,)}) for c in own if c.could_be_labels]
    if answers.annotator and not answers.has_no_annotator:
        return InputError(
            f"--annotator {', '.join(answers.annotator)}: with that as the annotator, no column "
            "is an item that each one rated once, with a label that varies. Name the column of "
            "annotators' ids, or repeat the option for each annotator's column"
        )
    if candidates and not answers.label:
        return stranger.asker.question(
            Ask(f"Which column of {largest.name} holds the labels?", candidates)
        )
    cause = "fits those answers" if any(answers[:3]) else "has a column that looks like labels"
    return InputError(f"no file here {cause}. docs/manifest.md says how to describe a release")


def _files_of(group: list[Reading], sheets: list[Sheet], readings: list[Reading]) -> list[str]:
    """The other files that a dataset's reading joins, or may. Gold for its ratings is one."""
    main = group[0]
    rivals = [
        other.profile.sheet
        for other in readings
        if other.is_strong
        and (other.rated or not (is_aside(other) or (main.rated and other in group)))
    ]
    joined = [entry["path"] for entry in main.profile.sheet.keys.get("join", [])]
    for sheet in (sheet for sheet in sheets if sheet not in rivals):
        found = link(main, sheet.profile)
        joined += [sheet.path] if found and found.is_proven else []
    return [name for path in joined for name in listed(path)]


def _main_reading(stranger: Stranger, found: Gathered) -> Reading:
    proposed = (
        best_reading(s, stranger.asker.answers, f"{stranger.name} {s.name}") for s in found.sheets
    )
    readings = list(filter(None, proposed))
    if len(readings) > 1:
        pointed_to = featured(stranger.release, stranger.name, found.sizes)
        for reading in readings:
            reading.is_featured = any(name in pointed_to for name in reading.profile.sheet.files)
    groups = datasets(readings) if readings else []
    if len(groups) > 1:
        beside = [_files_of(group, found.sheets, readings) for group in groups]
        raise stranger.asker.question(which_dataset(groups, beside))
    _refuse_lesser_file(stranger, found, groups[0][0] if groups else None)
    if not groups:
        raise (
            _no_reading(stranger, found.sheets)
            if found.sheets
            else next(iter(found.problems.values()))
        )
    if ask := groups[0][0].ask:
        raise stranger.asker.question(ask)
    return groups[0][0]


def _draft(stranger: Stranger, reader: Reader, found: Gathered) -> Draft:
    reading = _main_reading(stranger, found)
    sheet, remote = reading.profile.sheet, stranger.release.manifest.remote
    map_file, codes = hub.mapping_file(reader, sheet, found.sizes) or (None, {})
    class_names = hub.class_names(reader, sheet, found.config) | {"": codes}
    draft = drafted(reading, found.sheets, stranger.asker.answers, class_names)
    if codes and (task := draft.keys["tasks"][0]).get("map") == codes:
        del task["map"]
        task["map_file"] = map_file
    if found.config and (claims := hub.size_claims(found.config, sheet, found.sizes)):
        draft.keys["claims"] = claims
    draft.keys["name"] = re.sub(r"[^\w-]+", "_", stranger.name).strip("_")[:100] or "release"
    if remote:
        draft.keys["remote"] = remote.model_dump(exclude_defaults=True)
    return draft


def draft_manifest(stranger: Stranger) -> tuple[str, list[str]]:
    """A manifest's text, and a few lines on how it reads the files. Raises a Question if unsure."""
    with tempfile.TemporaryDirectory() as scratch, new_session() as connection:
        limit_memory(connection, MOST_MEMORY_MB)
        connection.execute(f"set temp_directory = {literal(scratch)}")
        connection.execute(";".join(macros().values()))
        reader = Reader(connection, stranger.release, Path(scratch))
        found = gather(stranger, reader)
        draft = _draft(stranger, reader, found)
        used = writer.files_read(draft) | found.problems.keys()
        unused = [name for name in found.files if name not in used]
        summary = list(writer.summary(draft, unused, list(found.problems)))
    return writer.manifest_text(draft, summary), summary
