"""Which of a release's files may hold labels."""

import re
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from ..loaders.files.one_file import SUFFIXES
from . import names

TEXT_SUFFIXES = (".txt", ".dat", ".data", ".label", ".labels", ".gold", ".train", ".dev", ".test")
MAX_TEXT_TABLES = 150
NOT_DATA = re.compile(
    r"(readme|licen[cs]e|copying|notice|requirements|changelog|citation|authors|cmakelists|robots"
    r"|package(-lock)?\.|tsconfig|dataset_(infos?|dict)\.|state\.json|vocab|merges\.|tokenizer"
    r"|special_tokens|~\$).*|.*(croissant|config\.json|stop_?words\.txt).*"
)
MAPPING = re.compile(r"(.*[\W_])?(map|mapping|id2label|label2id|classes|label_?(names|map))s?\.\w+")


def format_named(name: str) -> str | None:
    return SUFFIXES.get(PurePosixPath(name.lower().removesuffix(".gz")).suffix)


def is_mapping(name: str) -> bool:
    return bool(MAPPING.fullmatch(PurePosixPath(name.lower()).name))


def is_hidden(name: str) -> bool:
    """Text that must not be shown is read only through --gated-text."""
    parts = PurePosixPath(name.lower()).parts
    return any(part.startswith((".", "__macosx")) for part in parts) or "gated" in names.words(name)


def is_data(name: str) -> bool:
    path = PurePosixPath(name.lower().removesuffix(".gz"))
    is_table = format_named(name) not in (None, "markdown", "latex") or path.suffix in TEXT_SUFFIXES
    return is_table and not is_hidden(name) and not NOT_DATA.fullmatch(path.name)


def may_be_data(name: str) -> bool:
    """For a release that has nothing else: a file with no suffix."""
    path = PurePosixPath(name.lower())
    is_known = NOT_DATA.fullmatch(path.name) or path.name in ("makefile", "dockerfile")
    return not (path.suffix or is_known or is_hidden(name))


def without_documents(files: list[str]) -> list[str]:
    """A folder of a great many text files holds a document in each, and no tables."""
    folders = Counter(name.rpartition("/")[0] for name in files if not format_named(name))
    kept = [n for n in files if format_named(n) or folders[n.rpartition("/")[0]] <= MAX_TEXT_TABLES]
    return kept or files


def matching(listed: Iterable[str], patterns: Iterable[str]) -> list[str]:
    """The files that these names, folders or patterns stand for."""
    own = [PurePosixPath(pattern).as_posix() for pattern in patterns]
    globs = [form for p in own for form in (p, p.replace("**/", ""))]
    return [
        name
        for name in listed
        if any(name == p or name.startswith(f"{p}/") for p in own)
        or any(fnmatchcase(name, pattern) for pattern in globs)
    ]
