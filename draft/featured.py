"""Which files a release itself points to, in its README or by its own name."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from ..errors import InputError
from ..loaders.sources.release import Release
from . import names

MAX_README_BYTES = 200_000
MIN_LETTERS = 4
GENERAL_WORDS = frozenset({"data", "dataset", "datasets", "corpus", "benchmark", "the", "release"})


def _own_letters(name: str) -> str:
    """A name without its splits, and without the words that any release might use."""
    return "".join(w for w in names.words(names.split_of(name)[1]) if w not in GENERAL_WORDS)


class Featured(NamedTuple):
    title: str
    readme: str
    """In lower case."""

    def __contains__(self, file: object) -> bool:
        path = PurePosixPath(str(file).lower())
        title, own = _own_letters(self.title), _own_letters(path.stem)
        if len(title) >= MIN_LETTERS and own.startswith(title):
            return True
        # A bare stem must be no ordinary word, which a README might use for any reason.
        is_coined = len(own) >= MIN_LETTERS and not path.stem.isalpha()
        spellings = (path.name, *([path.stem] if is_coined else []))
        return any(re.search(rf"(?<![\w-]){re.escape(s)}(?![\w-])", self.readme) for s in spellings)


def featured(release: Release, title: str, sizes: dict[str, int]) -> Featured:
    for name in sizes:
        if re.fullmatch(r"readme(\.(md|txt|rst))?", name.lower()):
            try:
                with release.file(name, "card").open(encoding="utf-8", errors="replace") as file:
                    return Featured(title, file.read(MAX_README_BYTES).lower())
            except (InputError, OSError):
                break
    return Featured(title, "")
