"""Use what a release says of itself: a dataset card's configs, and the names of its classes."""

from typing import Any

from ..errors import InputError
from ..loaders.files.reader import Reader
from ..loaders.metadata.cards import Config, card_configs, parquet_class_names
from ..loaders.metadata.mappings import codes_in
from ..loaders.sources.release import Release
from ..warehouse.quoting import literals
from . import names
from .inventory import is_data, is_mapping, matching
from .profiles import Sheet
from .readings import Ask
from .sections import ClassNames

CARD = "README.md"


def _files_of(config: Config, listed: list[str], n_configs: int) -> dict[str, str | None]:
    """A config's files, each with its split if the card states it."""
    if config.files:
        return {
            name: split for split, own in config.files.items() for name in matching(listed, own)
        }
    folder = config.folder or (config.name if n_configs > 1 else "")
    return dict.fromkeys(matching(listed, [folder]) if folder else listed)


def choose_config(
    release: Release, listing: dict[str, int], listed: list[str]
) -> tuple[Config, dict[str, str | None]] | Ask | None:
    """The one config that these files belong to, or the question of which is meant."""
    configs = card_configs(release.file(CARD, "card")) if CARD in listing else []
    found = [(config, _files_of(config, listed, len(configs))) for config in configs]
    found = [(config, files) for config, files in found if files]
    # Files that were chosen for one config may also be part of one that gathers them all.
    whole = [
        (c, files)
        for c, files in found
        if len(files) == len(_files_of(c, list(filter(is_data, listing)), len(configs)))
    ]
    found = whole or found
    found = [pair for pair in found if pair[0].is_default] or found
    if len({frozenset(files) for _, files in found}) <= 1:
        return found[0] if found else None
    candidates = [
        (
            config.name,
            {
                "files": tuple(p for own in config.files.values() for p in own)
                or (config.folder or config.name,)
            },
        )
        for config, _ in found
    ]
    return Ask(f"The dataset card lists {len(found)} configs. Which one is meant?", candidates)


def class_names(reader: Reader, sheet: Sheet, config: Config | None) -> ClassNames:
    """By column, what each code stands for."""
    found: ClassNames = dict(config.class_names) if config else {}
    if sheet.name.lower().endswith((".parquet", ".pq")):
        found |= parquet_class_names(reader.connection, reader.release.file(sheet.name, "data"))
    return found


def mapping_file(
    reader: Reader, sheet: Sheet, listing: dict[str, int]
) -> tuple[str, dict[str, str]] | None:
    """The one file of codes that lies beside the labels."""
    folder = sheet.name.rpartition("/")[0]
    beside = [name for name in listing if is_mapping(name) and name.rpartition("/")[0] == folder]
    try:
        return (beside[0], codes_in(reader, beside[0])) if len(beside) == 1 else None
    except InputError:
        return None


def size_claims(config: Config, sheet: Sheet, listing: dict[str, int]) -> list[dict[str, Any]]:
    """The card's count of examples in each split that was read whole."""
    claims, every = [], list(filter(is_data, listing))
    stated = {
        name: split or names.split_of(name)[0]
        for name, split in _files_of(config, every, 1).items()
    }
    for split, size in config.split_sizes.items():
        files = [name for name, own in sheet.files.items() if own == split]
        if files and all(name in files for name, own in stated.items() if own == split):
            rows = f"file in ({literals(files)}) and outcome not in ('blank', 'above the header')"
            claims.append(
                {
                    "id": f"card-{split}",
                    "source": "The dataset card",
                    "about": f"Examples in {split}",
                    "sql": f"select sum(n_rows) from row_ledger where {rows}",
                    "printed": str(size),
                }
            )
    return claims
