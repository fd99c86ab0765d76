"""The description of a release: its sections, and the references between them."""

import re
from typing import Annotated, Self

from pydantic import (
    Field,
    model_validator,
)

from ..errors import unknown
from ..text import fold
from .sections import (
    Access,
    Annotations,
    Annotators,
    Check,
    Claim,
    Design,
    Forecast,
    Items,
    Lexicon,
    Licence,
    Predictions,
    Remote,
    Results,
    Scorers,
    Selection,
    Task,
    Text,
    Thresholds,
    refuse_repeats,
)
from .toml_files import Section

# The numbers of the rows of the table `sources`.
ITEM_FILE, ANNOTATIONS, FIRST_PREDICTIONS = range(3)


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
    names: dict[str, dict[str, Text]] = {}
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
        refuse_repeats("dimension", self.dimensions)
        refuse_repeats("task", [task.name for task in self.tasks])
        refuse_repeats("claim", [claim.id for claim in self.claims])
        refuse_repeats("lexicon", ["(any)", *(lexicon.name for lexicon in self.lexicons)])
        refuse_repeats("check", [check.name for check in self.checks])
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
        for entry in self.predictions:
            # A tool keys its predictions as it does its annotations, whatever gold calls the key.
            marks, is_keyed = self.annotations, "item" in entry.model_fields_set
            is_same_tool = marks and entry.export and entry.export == marks.export
            if marks and is_same_tool and "item" in marks.model_fields_set and not is_keyed:
                entry.item = marks.item
        for forecast in self.forecasts:
            self.task(forecast.task and forecast.task.split(":")[0])
        for entry in (*self.access, *self.selections):
            entry.dimension = self.dimension(entry.dimension)
        tasks = {task.name for task in self.tasks}
        self.names = {
            name if name in tasks else self.dimension(name): own for name, own in self.names.items()
        }
        self.design.tied_to_labels = list(map(self.dimension, self.design.tied_to_labels))
        return self
