"""The sections of a manifest. docs/manifest.md explains each key."""

import codecs
import datetime
import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    model_validator,
)

from ..errors import unknown
from ..text import fold
from ..warehouse.label_keys import label_keys
from .printed import parse_claimed
from .toml_files import Section


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | datetime.date) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _as_printed(value: object) -> object:
    if isinstance(value, float):
        raise ValueError('write it in quotes, as in "0.50", so that its precision survives')
    return _as_text(value)


def _known_encoding(name: str) -> str:
    try:
        "".encode(name).decode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"{name!r} is not a text encoding") from None


def refuse_repeats(what: str, names: list[str], key: Callable[[str], str] = fold) -> None:
    seen: set[str] = set()
    for name in names:
        if key(name) in seen:
            raise ValueError(f"{what} {name!r} is given twice (letter case does not count)")
        seen.add(key(name))


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Share = Annotated[float, Field(ge=0, le=1)]
Severity = Literal["error", "warning", "info"]
Format = Literal[
    "csv", "tsv", "lines", "json", "jsonl", "parquet", "xlsx", "markdown", "latex", "table"
]

# What programs write for a missing value. Unlike "none", none of these is an ordinary word.
NA_MARKERS = ("NA", "N/A", "N.A.", "#N/A", "<NA>", "NaN", "null", "\\N")


class File(Section):
    """Where a table is, and how to read it."""

    path: Texts | dict[str, Annotated[Texts, Field(min_length=1)]] = Field(min_length=1)
    format: Format | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] = "utf-8"
    separator: Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None = None
    sheet: str | None = None
    records: str | None = None
    header: bool | Annotated[list[str], Field(min_length=1)] = True
    header_rows: Annotated[int, Field(ge=1, le=10)] = 1

    @property
    def names(self) -> list[tuple[str | None, str]]:
        """Each name or pattern in `path`, with its split if it has one."""
        by_split = self.path if isinstance(self.path, dict) else {None: self.path}
        return [(split, name) for split, own in by_split.items() for name in own]

    @property
    def has_header(self) -> bool:
        return self.header is True and self.format != "lines"


class Joined(File):
    """A file whose columns are put beside another's."""

    on: Texts = Field(default=["_row"], min_length=1)


EXPORT_DEFAULTS: dict[str, dict[str, Any]] = {
    "label-studio": {"item": "id", "explode": "annotations"},
    "prodigy": {"item": "_task_hash", "annotator": "_annotator_id"},
    "mturk": {"item": "HITId", "annotator": "WorkerId"},
}
# The annotations that each tool itself does not count.
EXPORT_SKIPS = {
    "label-studio": {"was_cancelled": "true"},
    "prodigy": {"answer": "ignore", "_rejected": "true"},
    "mturk": {"AssignmentStatus": "Rejected"},
}


class KeyedFile(File):
    """A table with a row, or several, for each item."""

    item: Texts = Field(default=["item_id"], min_length=1)
    export: Literal["label-studio", "prodigy", "mturk"] | None = None
    join: Annotated[list[Joined], BeforeValidator(_as_list)] = []
    stack: dict[str, Annotated[Texts, Field(min_length=1)]] = {}
    explode: Texts = []
    list_separator: Annotated[str, Field(min_length=1)] | None = None
    skip: dict[str, Texts] = {}
    missing: Texts = []
    decimal_mark: Literal[".", ","] | None = None
    map: dict[str, Text] = {}
    columns: dict[str, str] = {}


class Items(KeyedFile):
    text: Texts = []
    slices: Texts = []
    crossings: list[Annotated[list[str], Field(min_length=2, max_length=3)]] = []
    split: str | None = None
    span: str | None = None

    @property
    def split_column(self) -> str | None:
        if self.split is None and isinstance(self.path, dict):
            return "split"
        return self.split or next((name for name in self.slices if fold(name) == "split"), None)

    @property
    def slice_columns(self) -> list[str]:
        crossed = [name for crossing in self.crossings for name in crossing]
        names = [*self.slices, *filter(None, [self.split_column]), *crossed]
        return list({fold(name): name for name in names}.values())


class Annotations(Items):
    annotator: str = "annotator"
    annotators: Texts = []
    pattern: str = "{annotator}"
    counts: dict[str, str] = {}
    spread: Annotated[dict[str, str], Field(max_length=1)] = {}
    anonymous: bool = False
    order: str | None = None
    order_format: str | None = None
    confidence: str | None = None

    @model_validator(mode="after")
    def _apply_export_defaults(self) -> Self:
        for key, value in EXPORT_DEFAULTS.get(self.export or "", {}).items():
            if key not in self.model_fields_set:
                setattr(self, key, value if key == "annotator" else [value])
                self.model_fields_set.discard(key)
        return self

    @model_validator(mode="after")
    def _add_export_skips(self) -> Self:
        """The user's `skip` adds to the export's, except that an empty list turns a rule off."""
        for column, value in EXPORT_SKIPS.get(self.export or "", {}).items():
            name = next((own for own in self.skip if fold(own) == fold(column)), column)
            if values := self.skip.get(name, [value]):
                self.skip[name] = list(dict.fromkeys([value, *values]))
        return self

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if self.annotators and self.counts:
            raise ValueError("give `annotators` (a column each) or `counts`, not both")
        if "{annotator}" not in self.pattern:
            raise ValueError("`pattern` must contain {annotator}")
        refuse_repeats("annotator", self.annotators)
        self.anonymous = self.anonymous or bool(self.counts)
        return self


class Predictions(KeyedFile):
    system: str = "system"
    name: str | None = None
    systems: Texts = []
    score: str | None = None

    @model_validator(mode="after")
    def _read_exported_predictions(self) -> Self:
        if self.export == "label-studio" and "explode" not in self.model_fields_set:
            self.explode = ["predictions"]
        return self


class Scorers(KeyedFile):
    scorers: Texts


class Annotators(File):
    path: Texts | dict[str, Annotated[Texts, Field(min_length=1)]] = []
    annotator: str = "annotator"
    groups: Texts = []
    attributes: dict[str, dict[str, Text]] = {}


class Task(Section):
    name: Annotated[str, Field(min_length=1)]
    column: str = ""
    labels: Annotated[list[Text], Field(max_length=10_000)] = []
    positive: Text | None = None
    scale: Literal["nominal", "ordinal", "interval", "ratio"] = "nominal"
    files: list[Literal["gold", "annotations"]] = ["gold", "annotations"]
    map: dict[str, Text] = {}
    map_file: str | None = None
    empty: Text | None = None
    one_hot: str | dict[str, str] | None = None
    multi: bool = False
    separator: Annotated[str, Field(min_length=1)] = ";"
    when: Annotated[dict[str, Texts], Field(max_length=1)] = {}
    asked_in: Annotated[dict[str, Texts], Field(max_length=1)] = {}
    required: bool = False
    annotators_may_use: Texts = []

    @property
    def names(self) -> list[str]:
        """The tasks that this entry stands for: one for each category, if it is multi-valued."""
        return [f"{self.name}:{label}" for label in self.labels] if self.multi else [self.name]

    @property
    def one_hot_columns(self) -> dict[str, str]:
        """For each value, the column that marks it."""
        if isinstance(self.one_hot, str):
            return {label: self.one_hot.replace("{label}", label) for label in self.labels}
        return self.one_hot or {}

    def label(self, spelling: str) -> str:
        """The declared label that a spelling in the manifest stands for."""
        if spelling in self.labels:
            return spelling
        keys = label_keys([spelling, *self.labels])
        alike = [label for label in self.labels if keys[label] == keys[spelling]]
        # Like any other reference within a manifest, it may also be written as a name would be.
        for label in alike or (own for own in self.labels if fold(own) == fold(spelling)):
            return label
        raise ValueError(f"task {self.name!r} has " + unknown("label", spelling, self.labels))

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        self.column = self.column or self.name
        refuse_repeats("label", self.labels, label_keys(self.labels).__getitem__)
        if not all(label.strip() for label in self.labels):
            raise ValueError("a label cannot be empty; use `empty` to name what a blank means")
        if not self.labels and (self.multi or self.one_hot or self.scale == "ordinal"):
            raise ValueError("this task needs its `labels`")
        if self.positive is not None:
            if len(self.labels) != 2 or self.multi:
                raise ValueError("`positive` is for a single-valued task with exactly two `labels`")
            self.positive = self.label(self.positive)
        if isinstance(self.one_hot, str) and "{label}" not in self.one_hot:
            raise ValueError('`one_hot` is a pattern of column names, such as "type_{label}"')
        if self.labels:
            self.map = {written: self.label(label) for written, label in self.map.items()}
            if self.empty is not None and not self.multi:
                self.empty = self.label(self.empty)
        if self.scale in ("interval", "ratio"):
            self._check_numbers()
        return self

    def _check_numbers(self) -> None:
        if not all(re.fullmatch(r"[+-]?\d*\.?\d+", label) for label in self.labels):
            raise ValueError(f"the labels of an {self.scale} scale must be numbers")
        if self.scale == "ratio" and any(float(label) < 0 for label in self.labels):
            raise ValueError("the labels of a ratio scale cannot be negative")
        self.labels = sorted(self.labels, key=float)


class Claim(Section):
    id: Text
    source: str = ""
    about: str | None = None
    printed: Annotated[str, BeforeValidator(_as_printed)]
    tolerance: Annotated[float, Field(ge=0)] | None = None
    view: str | None = None
    where: dict[str, Text] = {}
    column: str | None = None
    sql: str | None = None
    unverifiable: str | None = None
    quantity: str | None = None
    version: Text | None = None

    @model_validator(mode="after")
    def _check_query(self) -> Self:
        parse_claimed(self.printed, self.tolerance)
        if self.view and self.sql:
            raise ValueError("give `view` or `sql`, not both")
        if bool(self.view) != bool(self.column):
            raise ValueError("`view` and `column` go together")
        return self


class Results(File):
    source: str = ""
    task: str | None = None
    aggregation: str = "pooled"
    unit: Literal["fraction", "percent"] | None = None
    columns: dict[str, str] = {}
    version: Text | None = None


class Lexicon(File):
    path: Texts | dict[str, Annotated[Texts, Field(min_length=1)]] = []
    name: str
    terms: Texts = []
    match: Literal["word", "prefix"] = "word"


class Licence(Section):
    scope: str = "data"
    place: str | None = None
    licence: str | None = None
    file: str | None = None
    github: str | None = None
    huggingface: str | None = None
    url: str | None = None
    checked: Text | None = None

    @model_validator(mode="after")
    def _check_origin(self) -> Self:
        if not (self.licence or self.file or self.github or self.huggingface):
            raise ValueError("give `licence`, `file`, `github` or `huggingface`")
        return self


class Access(Section):
    dimension: str = "all"
    slice: Text = "all"
    access: str
    url: str | None = None
    checked: Text | None = None


class Selection(Section):
    dimension: str
    slice: Text
    systems: Texts
    falsified_within: Share = 0.05
    supported_above: Share = 0.10


class Forecast(Section):
    id: str
    source: str = ""
    task: str | None = None
    until: Text | None = None
    none_above: dict[Literal["f1", "macro_f1", "accuracy"], Share] = Field(min_length=1)


class Check(Section):
    name: str
    sql: str | None = None
    path: str | None = None
    suite: str | None = None
    severity: Severity = "error"

    @model_validator(mode="after")
    def _check_query(self) -> Self:
        if bool(self.sql) == bool(self.path):
            raise ValueError("give `sql` or `path`")
        return self


class Remote(Section):
    github: str | None = None
    huggingface: str | None = None
    url: str | None = None
    revision: Text | None = None
    folder: str = ""

    @model_validator(mode="after")
    def _check_origin(self) -> Self:
        if sum(map(bool, (self.github, self.huggingface, self.url))) != 1:
            raise ValueError("give one of `github`, `huggingface` and `url`")
        if not self.url and not self.revision:
            raise ValueError("pin a `revision`")
        return self


class Design(Section):
    tied_to_labels: Texts = []
    shared_texts: bool = False
    text_group: str | None = None
    author: str | None = None
    groups_differ: Texts = []
    repeated_ratings: bool = False
    partial_gold: bool = False


class Thresholds(Section):
    """The defaults are in the view `settings`, so that stored warehouses get today's."""

    max_bias: Share | None = None
    max_shift: Annotated[float, Field(ge=0)] | None = None
    min_alpha: Annotated[float, Field(ge=-1, le=1)] | None = None
    max_kappa_gap: Share | None = None
    min_items: Annotated[int, Field(ge=1, le=10**9)] | None = None
    min_positives: Annotated[int, Field(ge=0, le=10**9)] | None = None
    min_floor_margin: Annotated[float, Field(ge=-1, le=1)] | None = None
    min_shortcut_margin: Share | None = None
    max_shortcut_p: Annotated[float, Field(ge=0.001, le=1)] | None = None
    min_similarity: Share | None = None
    max_overruled: Share | None = None
    max_annotator_pairs: Annotated[int, Field(ge=0, le=10**12)] | None = None
