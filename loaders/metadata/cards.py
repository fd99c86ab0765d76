"""What a Hugging Face dataset says of itself, in its card and in its Parquet files."""

import glob
import json
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

import duckdb

from ...errors import InputError
from ...warehouse.sessions import Connection

MAX_HEADER_CHARACTERS = 2 << 20
# YAML's aliases let a short card describe an endless structure.
MAX_FEATURES = 20_000
LIST_KEYS = ("dtype", "struct", "list", "large_list", "sequence")
ClassNames = dict[str, dict[str, str]]
"""By column, the name of each code. A code is text, such as "0"; a nested column is "a.b"."""


@dataclass
class Config:
    name: str
    is_default: bool = False
    files: dict[str, list[str]] = field(default_factory=dict)
    """Patterns by split, from the card's folder. Empty if the splits are left to file names."""
    class_names: ClassNames = field(default_factory=dict)
    split_sizes: dict[str, int] = field(default_factory=dict)
    folder: str = ""
    """Its `data_dir`. The patterns include it; without any, the config is this folder's files."""


@lru_cache(maxsize=4)
def _parsed(header: str) -> dict[str, Any] | None:
    from ruamel.yaml import YAML, YAMLError

    try:
        with warnings.catch_warnings(action="ignore"):
            return _mapping(YAML(typ="safe").load(header))
    except (YAMLError, RecursionError, ValueError, TypeError, LookupError, AssertionError):
        return None


def _header(path: Path) -> str | None:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        found = re.match(r"\s*---[ \t]*\n(.*?)\n---", file.read(MAX_HEADER_CHARACTERS), re.DOTALL)
    return found[1] if found else None


def card_keys(path: Path) -> dict[str, Any] | None:
    """The YAML header of a dataset card, or None for a file that has none."""
    if (header := _header(path)) is None:
        return None
    if (keys := _parsed(header)) is None:
        raise InputError(f"{path.name}: the dataset card's header is not valid YAML")
    return keys


def states_licence(readme: Path) -> bool:
    """Prose between two rules is no card, and so need not be valid YAML."""
    header = _header(readme) or ""
    if (keys := _parsed(header) if header else {}) is not None:
        return "license" in keys
    return bool(re.search(r"^license:", header, re.MULTILINE))


def card_licence(card: dict[str, Any]) -> str:
    names = [name for name in _listed(card.get("license")) if name and isinstance(name, str)]
    own = card.get("license_name")
    names = [own if name == "other" and isinstance(own, str) else name for name in names]
    return " AND ".join(sorted(names)) or "none"


def _mapping(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: Any) -> str:
    """A scalar as it was written: YAML reads names such as 2020 and true as other things."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None or isinstance(value, list | dict | tuple | set) else str(value)


def _codes(names: Any) -> dict[str, str]:
    pairs = enumerate(names) if isinstance(names, list) else _mapping(names).items()
    return {_text(code): _text(name) for code, name in pairs if _text(name)}


def _inner(column: str, name: Any) -> str:
    return ".".join(filter(None, (column, _text(name))))


def _card_class_names(features: Any) -> ClassNames:
    found: ClassNames = {}
    queue = [("", features)]
    for column, feature in queue:
        if len(queue) > MAX_FEATURES:
            break
        if isinstance(feature, list):
            queue += [(_inner(column, _mapping(one).get("name")), one) for one in feature]
        elif isinstance(feature, dict):
            if column and (codes := _codes(_mapping(feature.get("class_label")).get("names"))):
                found[column] = codes
            queue += [(column, feature[key]) for key in LIST_KEYS if key in feature]
    return found


def _parquet_class_names(features: Any) -> ClassNames:
    found: ClassNames = {}
    queue = [("", features)]
    for column, feature in queue:
        if isinstance(feature, list):
            queue += [(column, one) for one in feature]
        elif not isinstance(feature, dict):
            continue
        elif not isinstance(feature.get("_type"), str):
            queue += [(_inner(column, name), one) for name, one in feature.items()]
        elif feature["_type"] != "ClassLabel":
            queue.append((column, feature.get("feature")))
        elif column and (codes := _codes(feature.get("names"))):
            found[column] = codes
    return found


def _pattern(folder: str, pattern: str) -> str | None:
    """The Hub's pattern as a manifest's, or None if it leads out of the repository."""
    path = PurePosixPath(folder, pattern)
    if not pattern or "://" in folder + pattern or path.is_absolute() or ".." in path.parts:
        return None
    # There, `**.csv` stands for CSV files at any depth.
    return re.sub(r"(?<![^/])\*\*(?=[^/])", "**/*", path.as_posix())


def _files(stated: Any, folder: str) -> dict[str, list[str]]:
    if isinstance(stated, dict) and "path" not in stated:
        pairs = list(stated.items())
    else:
        pairs = [
            (entry.get("split"), entry.get("path")) if isinstance(entry, dict) else (None, entry)
            for entry in _listed(stated)
        ]
    files: dict[str, list[str]] = {}
    for split, patterns in pairs:
        for pattern in _listed(patterns):
            if usable := _pattern(folder, _text(pattern)):
                files.setdefault(_text(split) or "train", []).append(usable)
    return files


def _split_sizes(splits: Any) -> dict[str, int]:
    sizes = {_text(s.get("name")): s.get("num_examples") for s in map(_mapping, _listed(splits))}
    return {name: size for name, size in sizes.items() if name and type(size) is int and size >= 0}


def _by_name(entries: Any) -> dict[str, dict[str, Any]]:
    named = filter(None, map(_mapping, _listed(entries)))
    return {_text(entry.get("config_name")) or "default": entry for entry in named}


def card_configs(readme: Path) -> list[Config]:
    """The configs that a card describes. Whatever in it makes no sense is passed over."""
    try:
        card = card_keys(readme) or {}
    except (OSError, InputError):
        return []
    stated, details = _by_name(card.get("configs")), _by_name(card.get("dataset_info"))
    if len(stated) == 1 and list(details) == ["default"]:
        details = dict.fromkeys(stated, details["default"])
    names = list(stated or details)
    marked = [name for name in stated if stated[name].get("default") is True]
    default = marked[0] if marked else names[0] if len(names) == 1 else "default"
    configs = []
    for name in names:
        config, detail = stated.get(name, {}), details.get(name, {})
        folder = _text(config.get("data_dir"))
        configs.append(
            Config(
                name,
                name == default,
                _files(config.get("data_files"), folder),
                _card_class_names(detail.get("features")),
                _split_sizes(detail.get("splits")),
                "/".join(PurePosixPath(_pattern("", folder) or "").parts),
            )
        )
    return configs


def parquet_class_names(connection: Connection, path: Path) -> ClassNames:
    """The ClassLabel names that the `datasets` library wrote into a Parquet file, if any."""
    query = "select value from parquet_kv_metadata(?) where key = 'huggingface'::blob"
    try:
        # DuckDB reads every path as a pattern.
        rows = connection.execute(query, [glob.escape(str(path.absolute()))]).fetchall()
        stored = json.loads(rows[0][0]) if rows else {}
    except (duckdb.Error, ValueError, TypeError, RecursionError):
        return {}
    return _parquet_class_names(_mapping(_mapping(stored).get("info")).get("features"))
