"""The description of a release, validated. docs/manifest.md explains each key."""

import codecs
import datetime
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from .errors import InputError, nearest, unknown
from .loaders.printed import parse_claimed

MAX_TOML_BYTES = 16 << 20


def fold(name: str) -> str:
    """What two spellings of a header have in common."""
    return " ".join(name.replace("\ufeff", "").split()).casefold()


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


def _refuse_repeats(what: str, names: list[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if fold(name) in seen:
            raise ValueError(f"{what} {name!r} is given twice (letter case does not count)")
        seen.add(fold(name))


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Share = Annotated[float, Field(ge=0, le=1)]
Severity = Literal["error", "warning", "info"]
Format = Literal["csv", "tsv", "json", "jsonl", "parquet", "xlsx", "markdown", "latex", "table"]


class Section(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, keys: Any) -> Any:
        for key in keys if isinstance(keys, dict) else ():
            if key not in cls.model_fields:
                hint = nearest(key, cls.model_fields) or f" Keys: {', '.join(cls.model_fields)}."
                raise ValueError(f"unknown key {key!r}.{hint}")
        return keys


class File(Section):
    """Where a table is, and how to read it."""

    path: Texts | dict[str, str] = Field(min_length=1)
    format: Format | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] = "utf-8"
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    sheet: str | None = None
    records: str | None = None


EXPORT_DEFAULTS: dict[str, dict[str, Any]] = {
    "label-studio": {"item": "id", "explode": "annotations", "skip": {"was_cancelled": "true"}},
    "prodigy": {"item": "_input_hash", "annotator": "_annotator_id", "skip": {"answer": "ignore"}},
    "mturk": {"item": "HITId", "annotator": "WorkerId", "skip": {"AssignmentStatus": "Rejected"}},
}


class KeyedFile(File):
    """A table with a row, or several, for each item."""

    item: Texts = Field(default=["item_id"], min_length=1)
    export: Literal["label-studio", "prodigy", "mturk"] | None = None
    explode: Texts = []
    list_separator: Annotated[str, Field(min_length=1)] | None = None
    skip: dict[str, Texts] = {}
    missing: Texts = []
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
    anonymous: bool = False
    order: str | None = None
    order_format: str | None = None
    confidence: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _apply_export_defaults(cls, keys: Any) -> Any:
        if isinstance(keys, dict):
            return EXPORT_DEFAULTS.get(str(keys.get("export")), {}) | keys
        return keys

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if self.annotators and self.counts:
            raise ValueError("give `annotators` (a column each) or `counts`, not both")
        if "{annotator}" not in self.pattern:
            raise ValueError("`pattern` must contain {annotator}")
        _refuse_repeats("annotator", self.annotators)
        self.anonymous = self.anonymous or bool(self.counts)
        return self


class Predictions(KeyedFile):
    system: str = "system"
    name: str | None = None
    systems: Texts = []
    score: str | None = None


class Scorers(KeyedFile):
    scorers: Texts


class Annotators(File):
    path: Texts | dict[str, str] = []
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
    empty: Text | None = None
    one_hot: str | dict[str, str] | None = None
    multi: bool = False
    separator: Annotated[str, Field(min_length=1)] = ";"
    when: Annotated[dict[str, Texts], Field(max_length=1)] = {}
    asked_in: Annotated[dict[str, Texts], Field(max_length=1)] = {}
    required: bool = False
    annotators_may_use: Texts = []

    @property
    def one_hot_columns(self) -> dict[str, str]:
        """For each value, the column that marks it."""
        if isinstance(self.one_hot, str):
            return {label: self.one_hot.replace("{label}", label) for label in self.labels}
        return self.one_hot or {}

    def label(self, spelling: str) -> str:
        """The declared label that a spelling in the manifest stands for."""
        for label in self.labels:
            if fold(label) == fold(spelling):
                return label
        raise ValueError(f"task {self.name!r} has " + unknown("label", spelling, self.labels))

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        self.column = self.column or self.name
        _refuse_repeats("label", [re.sub(r"^(-?\d+)[.,]0+$", r"\1", x) for x in self.labels])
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
    path: Texts | dict[str, str] = []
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
    groups_differ: Texts = []
    repeated_ratings: bool = False
    partial_gold: bool = False


class Thresholds(Section):
    max_bias: Share = 0.10
    min_alpha: Annotated[float, Field(ge=-1, le=1)] = 0.667
    max_kappa_gap: Share = 0.30
    min_items: Annotated[int, Field(ge=1, le=10**9)] = 20
    min_positives: Annotated[int, Field(ge=0, le=10**9)] = 10
    min_floor_margin: Annotated[float, Field(ge=-1, le=1)] = 0.0
    min_shortcut_margin: Share = 0.05
    max_shortcut_p: Annotated[float, Field(ge=0.001, le=1)] = 0.02
    min_similarity: Share = 0.5
    max_overruled: Share = 0.10
    max_annotator_pairs: Annotated[int, Field(ge=0, le=10**12)] = 5_000_000


class Manifest(Section):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    title: str | None = None
    version: Text | None = None
    credit: str | None = None
    remote: Remote | None = None
    sha256: dict[str, str] = {}
    gold: Items | None = None
    items: Items | None = None
    annotations: Annotations | None = None
    annotators: Annotators | None = None
    tasks: list[Task] = Field(min_length=1)
    predictions: list[Predictions] = []
    scorers: list[Scorers] = []
    claims: list[Claim] = []
    results: list[Results] = []
    lexicons: list[Lexicon] = []
    licences: list[Licence] = []
    access: list[Access] = []
    selections: list[Selection] = []
    forecasts: list[Forecast] = []
    checks: list[Check] = []
    design: Design = Field(default_factory=Design)
    thresholds: Thresholds = Field(default_factory=Thresholds)

    @property
    def item_file(self) -> Items:
        """The section that describes the items: their text and slices."""
        section = self.gold or self.items or self.annotations
        assert section is not None
        return section

    @property
    def dimensions(self) -> list[str]:
        crossed = ["*".join(crossing) for crossing in self.item_file.crossings]
        return ["all", *self.item_file.slice_columns, *crossed]

    def dimension(self, name: str) -> str:
        for dimension in self.dimensions:
            if fold(dimension) == fold(name):
                return dimension
        raise ValueError(unknown("slice column", name, self.dimensions))

    def task(self, name: str | None) -> Task:
        """The [[tasks]] entry of that name, or the first."""
        for task in self.tasks:
            if name is None or task.name == name:
                return task
        raise ValueError(unknown("task", name or "", [task.name for task in self.tasks]))

    def tasks_in(self, role: str) -> list[Task]:
        return [task for task in self.tasks if getattr(self, role) and role in task.files]

    @model_validator(mode="after")
    def _check_files(self) -> Self:
        if re.search(r'[/\\:*?"<>|\x00-\x1f\x7f-\x9f]|^[.~]', self.name):
            raise ValueError("`name` also names the warehouse, so it must be a plain file name")
        if not self.gold and not self.annotations:
            raise ValueError("a release needs [gold], [annotations] or both")
        if self.gold and self.items:
            raise ValueError("[items] is for a release without [gold]; put its keys in [gold]")
        marks = self.annotations
        if (
            marks
            and marks is not self.item_file
            and (marks.text or marks.slices or marks.crossings)
        ):
            raise ValueError("`text` and `slices` belong in [gold] or [items] when there is one")
        _refuse_repeats("dimension", self.dimensions)
        _refuse_repeats("task", [task.name for task in self.tasks])
        _refuse_repeats("claim", [claim.id for claim in self.claims])
        _refuse_repeats("lexicon", ["(any)", *(lexicon.name for lexicon in self.lexicons)])
        _refuse_repeats("check", [check.name for check in self.checks])
        for role in ("gold", "annotations"):
            if getattr(self, role) and not self.tasks_in(role):
                raise ValueError(f"no task's `files` has {role!r}")
        return self

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        for place, task in enumerate(self.tasks):
            for name, values in task.when.items():
                parent = self.task(name)
                if self.tasks.index(parent) >= place:
                    raise ValueError(f"task {task.name!r} must come after its parent {name!r}")
                if parent.multi and len(values) != 1:
                    raise ValueError(f"task {task.name!r} can depend on one category of {name!r}")
                task.when[name] = [parent.label(value) for value in values]
            task.asked_in = {self.dimension(name): kept for name, kept in task.asked_in.items()}
        for section in (self.gold, self.annotations, *self.predictions):
            for name in section.columns if section else ():
                self.task(name)
        for forecast in self.forecasts:
            self.task(forecast.task and forecast.task.split(":")[0])
        for entry in (*self.access, *self.selections):
            entry.dimension = self.dimension(entry.dimension)
        self.design.tied_to_labels = list(map(self.dimension, self.design.tied_to_labels))
        return self


Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], keys: dict[str, Any], origin: object) -> Model:
    """Keys as a model, or an error that says where the first few problems are."""
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for problem in error.errors():
            # Pydantic also lists the members of a union that it tried; users know only keys.
            steps = [s for s in problem["loc"] if isinstance(s, int) or re.fullmatch(r"[\w-]+", s)]
            place = "".join(f"[{s + 1}]" if isinstance(s, int) else f".{s}" for s in steps)
            message = problem["msg"].removeprefix("Value error, ")
            problems.setdefault(place[1:], message.replace("Field required", "this key is needed"))
        lines = [f"{place}: {text}" if place else text for place, text in problems.items()]
        raise InputError(f"{origin}: " + "; ".join(lines[:3])) from None


def read_toml(path: Path, model: type[Model]) -> Model:
    if path.stat().st_size > MAX_TOML_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_TOML_BYTES >> 20} MB")
    try:
        return validated(model, tomllib.loads(path.read_text(encoding="utf-8-sig")), path)
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
