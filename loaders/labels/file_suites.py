"""The key and vocabulary checks as Great Expectations suites on the release's own files."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from ...manifest.model import Manifest
from ...manifest.sections import NA_MARKERS, Annotations, KeyedFile, Predictions, Task
from ...text import fold
from ...warehouse.label_keys import label_keys
from ...warehouse.rows import Rows
from ..files.delimited import sniff
from ..files.one_file import format_of
from ..files.reader import Reader, why_not_data
from ..sources.folders import Located
from .shapes import is_row_per_rating, wanted_columns
from .store import with_default_key

MAX_SCANNED_BYTES = 50 << 20
NUMBER = re.compile(r"[+-]?[0-9]*[.,]?[0-9]+")
BLANKS = ["", "\t", "\xa0", *(" " * width for width in range(1, 5))]
TYPED_READERS = {
    "parquet": ("read_parquet", {"dtype_backend": "numpy_nullable"}),
    "jsonl": ("read_json", {"lines": True, "dtype": "string"}),
}
Found = Iterator[dict[str, Any] | str]
"""Expectations, and the reasons why others are left out."""


def _pattern(values: list[str]) -> str:
    """A regex for the cells that the loader reads as one of these values."""
    spelt = (normalize(form, value) for value in values for form in ("NFC", "NFD"))
    forms = ["[\\s\xa0]+".join(map(re.escape, value.split())) for value in spelt]
    for value in filter(NUMBER.fullmatch, values):
        number = Decimal(value.replace(",", ".")).normalize()
        mantissa, power = f"{abs(number):e}".split("e")
        for digits, end in ((f"{abs(number):f}", ""), (mantissa, f"e[{power[0]}]?0*{power[1:]}")):
            whole, _, fraction = digits.partition(".")
            sign = ("-" if number < 0 else "[+]?") + "(?=[.,]?[0-9])"
            forms.append(f"{sign}0*{whole.lstrip('0')}[.,]{fraction}0*{end}")
            forms += [] if fraction else [f"{sign}0*{whole}{end}"]
    value = f"[\\s\xa0]*(?:{'|'.join(dict.fromkeys(forms))})[\\s\xa0]*"
    return rf"""(?i)^(?:{value}|\s*\[\s*["']?{value}["']?\s*\]\s*)$"""


def _expect(check: str, kind: str, **kwargs: Any) -> dict[str, Any]:
    return {"type": f"expect_{kind}", "kwargs": kwargs, "meta": {"check": check}}


def _filled(check: str, column: str, blank: str) -> Found:
    yield _expect(check, "column_values_to_not_be_null", column=column)
    yield _expect(check, "column_values_to_not_match_regex", column=column, regex=blank)


def _unique(check: str, key: list[str], **kwargs: Any) -> dict[str, Any]:
    if len(key) == 1:
        return _expect(check, "column_values_to_be_unique", column=key[0], **kwargs)
    return _expect(check, "compound_columns_to_be_unique", column_list=key, **kwargs)


def _labels(manifest: Manifest, role: str, spec: KeyedFile, task: Task, column: str) -> Found:
    written = [*task.labels, *task.map, *(task.annotators_may_use if role == "annotations" else [])]
    if task.empty is not None:
        written.append("")
    keys = label_keys([*written, *spec.map.values()])
    written += [old for old, new in spec.map.items() if keys[new] in map(keys.get, written)]
    gaps = [
        *spec.missing,
        *(m for m in NA_MARKERS if task.labels and fold(m) not in map(fold, written)),
        "",
    ]
    if task.multi:
        yield f"the labels of {column}, whose cells hold several"
    elif task.labels:
        check = "schema.prediction_vocabulary" if role == "predictions" else "schema.vocabulary"
        regex = _pattern([*written, *gaps])
        yield _expect(check, "column_values_to_match_regex", column=column, regex=regex)
    elif task.scale != "nominal":
        yield f"the labels of {column}, which are any number"
    is_optional = task.multi or task.when or task.asked_in or task.required or "" in written
    if role == "gold" and not is_optional and not manifest.design.partial_gold:
        if is_row_per_rating(manifest):
            yield f"whether every item has a {column}, as an item has several rows"
        else:
            yield from _filled("schema.gold_complete", column, _pattern(gaps))


def _answered_once(key: list[str], column: str, task: Task, spec: KeyedFile) -> dict[str, Any]:
    """A row that gives no answer repeats nothing."""
    cell, markers = {"column": {"name": column}}, [*spec.missing, *task.annotators_may_use]
    markers += [
        marker
        for marker in NA_MARKERS
        if task.labels and fold(marker) not in map(fold, task.labels)
    ]
    ignored = sorted({form for m in markers for form in (m, m.lower(), m.upper(), m.title())})
    tests = [
        cell | {"type": "nullity", "is_null": False},
        cell | {"type": "comparison", "operator": "NOT_IN", "parameter": [*BLANKS, *ignored]},
    ]
    condition = {"row_condition": {"type": "and", "conditions": tests}}
    return _unique("keys.unique_ratings", key, **(condition if task.empty is None else {}))


def _expectations(manifest: Manifest, role: str, spec: KeyedFile, columns: list[str]) -> Found:
    own = {fold(name): name for name in columns}
    rater, wide, tasks = [], [], manifest.tasks_in(role)
    if isinstance(spec, Annotations) and role == "annotations":
        wide = [spec.pattern.replace("{annotator}", who) for who in spec.annotators]
        rater = [] if wide or spec.anonymous else [spec.annotator]
    elif isinstance(spec, Predictions):
        wide, tasks = spec.systems, manifest.tasks[:1] if spec.systems else manifest.tasks
        usual = [name for name in ("system", "model") if name in own][:1]
        rater = [spec.system] if "system" in spec.model_fields_set else usual
        rater = [] if wide or spec.name else rater
    key, raters = ([own.get(fold(n or "column_1"), "") for n in ns] for ns in (spec.item, rater))
    if not all(key + raters):
        yield "everything, as an id is not in a plain column of the name that the manifest gives"
        return
    if role in ("gold", "items") and not is_row_per_rating(manifest):
        yield _unique("keys.unique_items", key)
    if len(key) > 1:
        yield "whether every row has an item id, as a part of one may be empty"
    for column in key + raters if len(key) == 1 else raters:
        yield from _filled("keys.keys_present", column, "^$")
    has_raters = role == "predictions" or bool(raters or wide)
    for task in tasks:
        names = [pattern.replace("{task}", task.column) for pattern in wide]
        for name in names or [spec.columns.get(task.name, task.column)]:
            is_spread = getattr(spec, "counts", None) and role == "annotations"
            is_spread = is_spread or (task.one_hot and role != "predictions")
            if is_spread or not (column := own.get(fold(name))):
                yield f"{name}, which is not one plain column of the file"
                continue
            yield from _labels(manifest, role, spec, task, column)
            # pandas evaluates a row condition as code, so only a plain name may enter one.
            if has_raters and not task.when and not re.fullmatch(r"[\w .-]+", column):
                yield f"repeated answers in {column}, whose name cannot stand in a row condition"
            elif has_raters and not task.when:
                is_design = role == "annotations" and manifest.design.repeated_ratings
                lowered = {"severity": "info"} if is_design else {}
                yield _answered_once(key + raters, column, task, spec) | lowered


def _reading(reader: Reader, file: Located, spec: KeyedFile) -> dict[str, Any] | None:
    """How pandas gets the rows that the loader got, if one call can."""
    relation, kind = reader.relations[file.path], format_of(file.name, spec)
    is_large = file.path.stat().st_size > MAX_SCANNED_BYTES
    dropped = f"from {relation.sql} where {why_not_data(relation.columns)} is not null limit 1"
    is_rewritten = kind == "json" or relation.is_rewritten or spec.encoding != "utf-8"
    if is_rewritten or (not is_large and reader.count(dropped)):
        return None
    if kind in TYPED_READERS:
        method, options = TYPED_READERS[kind]
    else:
        dialect, _ = sniff(file, spec, wanted_columns(reader.release.manifest, spec))
        method, options = "read_csv", {"sep": dialect.separator, "header": 0}
        options |= {"names": relation.columns, "dtype": "str", "index_col": False}
        options |= {"keep_default_na": False, "na_values": [""]}
    # A second scan of a large file would slow every load.
    first = {"first": "drop any row that is blank or repeats the header"} if is_large else {}
    return {"pandas": method, "options": options, **first}


def _suite(
    reader: Reader, role: str, spec: KeyedFile, file: Located, n_files: int
) -> dict[str, Any]:
    read, columns = None, reader.relations[file.path].columns
    if spec.stack or spec.explode or spec.export or any(spec.skip.values()):
        found = ["everything, as `explode`, `export` or `skip` decides which rows count"]
    elif spec.join or getattr(spec, "spread", None) or not spec.has_header:
        found = ["everything, as it has no header, or `join` or `spread` makes its columns"]
    elif read := _reading(reader, file, spec):
        found = list(_expectations(reader.release.manifest, role, spec, columns))
    else:
        found = ["everything, as it is not a regular UTF-8 table without blank or repeated rows"]
    if n_files > 1:
        found.append("repeats of a row in the section's other files")
    return {
        "name": f"files.{role}.{file.name}",
        "expectations": [one for one in found if isinstance(one, dict)],
        "meta": {
            "file": file.name,
            "read": read,
            "left_out": [why for why in found if isinstance(why, str)],
        },
    }


def file_suites(reader: Reader) -> Rows:
    manifest = reader.release.manifest
    sections: list[tuple[str, KeyedFile | None]] = [
        ("gold" if manifest.gold else "items", manifest.item_file),
        ("annotations", manifest.annotations),
        *(("predictions", with_default_key(entry, manifest)) for entry in manifest.predictions),
    ]
    return [
        {"suite": json.dumps(_suite(reader, role, spec, file, len(files)))}
        for role, spec in sections
        if spec and (files := reader.release.files(spec, role))
        for file in files
    ]
