"""One column of a sample, and what its values look like."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..manifest.sections import NA_MARKERS
from . import names

GAPS = {"", "-", "--", "?", *(marker.lower() for marker in NA_MARKERS)}
YES = {"1", "true", "yes", "y", "t", "x"}
NO = {"0", "false", "no", "n", "f"}
SEPARATORS = (",", ";", "|", "#", "\t", " ")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d+)?")
MOMENT = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b.*|.*\d\d?:\d\d:\d\d.*")
MAX_CLASSES = 60
MAX_LOOKED_AT = 2000
MAX_LITERAL_CHARACTERS = 100_000


def plain(cell: object) -> str:
    """A rough spelling, for comparing columns. The labels that are written come from the SQL."""
    text = str(cell).strip().lower()
    return re.sub(r"^(-?\d+)\.0+$", r"\1", text) if text.endswith("0") and "." in text else text


def parsed(cell: str) -> Any:
    """The list or object that a cell holds, as JSON or as Python writes it; else None."""
    if not cell.lstrip().startswith(("[", "{")):
        return None
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        try:
            with warnings.catch_warnings(action="ignore"):
                value = ast.literal_eval(cell.strip()[:MAX_LITERAL_CHARACTERS])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
        return value if isinstance(value, list | dict) else None


def as_cell(value: Any) -> str | None:
    if isinstance(value, list | dict | tuple):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return None if value is None else str(value)


class Column:
    """`codes` has each row's place in `values`, or -1 for a gap."""

    def __init__(self, name: str, cells: Sequence[str | None], task_keys: Any = None) -> None:
        self.name, self.cells = name, cells
        self.task_keys: dict[str, Any] = task_keys or {}
        """For a column that stands for several, how a task reads them."""

    @cached_property
    def _coded(self) -> tuple[np.ndarray, list[str]]:
        written, cells = self._written
        places: dict[str, int] = {}
        codes = []
        for value in map(plain, cells):
            # A list of one label is that label.
            if value.startswith("[") and len(inner := parsed(value) or ()) == 1:
                value = value if isinstance(inner[0], list | dict) else plain(inner[0])
            codes.append(-1 if value in GAPS else places.setdefault(value, len(places)))
        return np.array([*codes, -1])[written], list(places)

    @cached_property
    def _written(self) -> tuple[np.ndarray, np.ndarray]:
        codes, cells = pd.factorize(np.asarray(self.cells, dtype=object))
        return codes, np.asarray(cells)

    @property
    def codes(self) -> np.ndarray:
        return self._coded[0]

    @property
    def values(self) -> list[str]:
        return self._coded[1]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.values))

    @cached_property
    def n_filled(self) -> int:
        return int(self.counts.sum())

    @property
    def fill(self) -> float:
        return self.n_filled / max(len(self.cells), 1)

    @property
    def uniqueness(self) -> float:
        return len(self.values) / max(self.n_filled, 1)

    @cached_property
    def _some(self) -> list[str]:
        """Filled cells from all through the column."""
        written, cells = self._written
        filled = written[written >= 0]
        some = cells[filled[:: len(filled) // MAX_LOOKED_AT + 1]]
        return [cell for cell in some if cell.strip()]

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """Each value as a number, if nearly all cells are. A stray word is NaN."""
        is_number = np.array([bool(NUMBER.fullmatch(value)) for value in self.values], dtype=bool)
        if not self.n_filled or self.counts[is_number].sum() < 0.95 * self.n_filled:
            return None
        pairs = zip(self.values, is_number, strict=True)
        numbers = np.array([float(v.replace(",", ".")) if ok else np.nan for v, ok in pairs])
        return np.where(np.abs(numbers) < 1e30, numbers, np.nan)

    @cached_property
    def row_numbers(self) -> np.ndarray:
        numbers = np.full(len(self.values), np.nan) if self.numbers is None else self.numbers
        return np.append(numbers, np.nan)[self.codes]

    @cached_property
    def is_whole(self) -> bool:
        return self.numbers is not None and not np.nansum(self.numbers % 1)

    @cached_property
    def nested(self) -> type | None:
        """list or dict, if that is what the cells hold."""
        if not any(cell.lstrip().startswith(("[", "{")) for cell in self._some[:20]):
            return None
        kinds = Counter(type(parsed(cell)) for cell in self._some[:: len(self._some) // 200 + 1])
        return next((k for k in (list, dict) if kinds[k] > 0.9 * kinds.total()), None)

    @cached_property
    def separator(self) -> str | None:
        """What joins several values in a cell: the parts recur far more than the cells do."""
        cells = list(dict.fromkeys(map(str.strip, self._some)))
        marks = [mark for mark in SEPARATORS if any(mark in cell for cell in cells)]
        is_prose = sum(
            len(cell) > 60 and cell.count(" ") > 8 and cell.count(" ") > 3 * cell.count(",")
            for cell in cells
        ) > len(cells) / 2 and not re.fullmatch(r"[\d\s.-]+", cells[0])
        for mark in () if self.nested or self.is_time or is_prose else marks:
            lists = [[plain(part) for part in cell.split(mark)] for cell in cells]
            joined = [parts for parts in lists if len(parts) > 1]
            parts = Counter(part for own in lists for part in own)
            is_numeric = all(map(NUMBER.fullmatch, parts))
            is_decimal = mark == "," and is_numeric and all(len(own) <= 2 for own in lists)
            if not joined or (mark == " " and not is_numeric) or (is_decimal and len(parts) > 12):
                continue
            n_once = sum(count == 1 for count in parts.values())
            is_short = all(len(part) < 60 for part in parts)
            do_recur = n_once <= 0.25 * parts.total() and parts.total() >= 2 * len(parts)
            # "No, never" and "Yes, often" are whole answers: their parts keep to one place.
            firsts, laters = {own[0] for own in lists}, {x for own in lists for x in own[1:]}
            is_people = names.is_person(self.name) and mark != " " and len(joined) > len(lists) / 2
            if is_short and (is_people or (do_recur and firsts & laters)):
                return mark
        return None

    def elements(self, cell: str | None) -> list[Any]:
        if not cell or plain(cell) in GAPS:
            return []
        if (value := parsed(cell)) is not None:
            return list(value.values() if isinstance(value, dict) else value)
        return cell.split(self.separator) if self.separator else [cell]

    @cached_property
    def lists(self) -> list[list[Any]]:
        """Some of its cells, each as a list of values."""
        return [self.elements(cell) for cell in self._some]

    @cached_property
    def vocabulary(self) -> set[str]:
        """The labels that it draws on."""
        if self.nested or self.separator:
            return {plain(value) for own in self.lists for value in own}
        return set(self.values)

    @cached_property
    def beginnings(self) -> set[str]:
        """How its texts start, which copies share however they were cleaned or cut."""
        return {"".join(filter(str.isalnum, value[:60]))[:30] for value in self.values}

    @cached_property
    def is_time(self) -> bool:
        some = self.values[:50]
        return bool(some) and all(len(v) < 50 and MOMENT.fullmatch(v) for v in some)

    @cached_property
    def is_text(self) -> bool:
        if self.nested is list and names.has(
            names.leaf(self.name), frozenset({"text", "document"})
        ):
            return len(self.values) > 12 and all(isinstance(x, str) for x in self.lists[0])
        if self.numbers is not None or self.nested or self.is_time or self.separator:
            return False
        some = self.values[:: len(self.values) // 200 + 1]
        is_varied = len(self.values) > min(12, self.n_filled / 2)
        # Scripts that are written without spaces have long runs of their own letters.
        n_words = sum(v.count(" ") + 1 + len(re.findall("[\u0e00-\u9fff]", v)) / 2 for v in some)
        is_named = names.only(names.leaf(self.name), names.TEXT)
        return is_varied and (is_named or n_words >= 3 * len(some))

    @property
    def is_binary(self) -> bool:
        return 0 < len(self.values) <= 2 and set(self.values) <= YES | NO

    @property
    def is_discrete(self) -> bool:
        """Whether it holds a few classes or steps, rather than measurements."""
        most = (
            101 if self.is_whole and self.uniqueness < 0.5 else 30 if self.numbers is None else 21
        )
        return len(self.vocabulary) <= most or (self.numbers is None and self.uniqueness < 0.1)

    @cached_property
    def could_be_labels(self) -> bool:
        """Whether it holds classes, sets of classes, or numbers that are not a running count."""
        n_values, is_named = len(self.vocabulary), names.label_rank(self.name) <= 2
        if n_values < 2 or self.is_time or self.nested is dict:
            return False
        if self.nested and any(isinstance(x, list | dict) for own in self.lists for x in own):
            return False
        if self.numbers is not None and not self.separator:
            is_counter = self.is_whole and n_values > 10 and self.uniqueness > 0.9
            return is_named or not (is_counter or np.nanmedian(np.abs(self.row_numbers)) > 1e4)
        most = max(MAX_CLASSES, min(2000, self.n_filled / 5)) if is_named or not self.is_text else 0
        is_repeated = n_values <= max(self.n_filled / 2, 3)
        return n_values <= most and is_repeated and not (self.is_text and n_values > MAX_CLASSES)

    def shares_scale(self, other: "Column") -> bool:
        ours, theirs = self.vocabulary, other.vocabulary
        if self.numbers is not None and other.numbers is not None and len(ours | theirs) > 20:
            ends = [(np.nanmin(c.numbers), np.nanmax(c.numbers)) for c in (self, other)]  # pyright: ignore
            (low, high), (other_low, other_high) = ends
            shared = min(high, other_high) - max(low, other_low)
            is_as_fine = self.is_whole == other.is_whole
            return is_as_fine and shared >= 0.4 * (max(high, other_high) - min(low, other_low))
        return 2 * len(ours & theirs) > min(len(ours), len(theirs))
