"""Translate our DuckDB SQL into Spark's."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import sqlglot
from sqlglot import exp

from ...warehouse.catalog import SqlFile, catalog, macros, upstream
from ...warehouse.quoting import identifier, literal
from ...warehouse.sessions import Connection

# The few helpers that have no portable form. None is a statistic. `as_text` writes a float as
# DuckDB does, where Spark would write the id 10000001 as 1.0000001E7.
SPARK_MACROS = """
    create macro composed(words) as words;
    create macro list_extract(things, place) as spark_element_at(things, cast(place as integer));
    create macro row_key(row_no) as row_no;
    create macro data_row(row_no) as cast(null as bigint);
    create macro unordered_checksum(x) as cast(
        sum(if(x is null, 0, cast(spark_xxhash64(x) as decimal(38, 0)))) % 9223372036854775807
        as bigint);
    create macro real_of(cell) as try_cast(cast(cell as varchar) as double);
    create macro as_text(cell) as case
        when typeof(cell) not in ('double', 'float') then cast(cell as varchar)
        when abs(real_of(cell)) < 1e16 and real_of(cell) % 1 = 0
            then cast(cast(real_of(cell) as bigint) as varchar)
        else nullif(regexp_replace(cast(cell as varchar), 'E([0-9])', 'e+\\1'), 'NaN') end;
    create macro iso_seconds(words) as cast(try_cast(words as timestamptz) as double);
    create macro parsed_list(words) as case
        when starts_with(stripped(words), '[') then spark_from_json(words, 'array<string>') end;
"""


@cache
def _definitions() -> dict[str, tuple[list[str], Any]]:
    found = re.findall(
        r"create macro (\w+)\((.*?)\) as\s(.*?);\n",
        ";\n".join([*macros().values(), SPARK_MACROS]),
        re.DOTALL,
    )
    return {name: (re.findall(r"\w+", parameters), body) for name, parameters, body in found}


@cache
def _body(name: str) -> Any:
    return _inlined(sqlglot.parse_one(f"({_definitions()[name][1]})", read="duckdb"))


def _inlined(tree: Any) -> Any:
    """The tree with each macro call replaced by its body, innermost first."""
    for call in reversed(list(tree.find_all(exp.Anonymous))):
        if call.name in _definitions():
            arguments = dict(zip(_definitions()[call.name][0], call.expressions, strict=True))
            body = _body(call.name).copy()
            for column in list(body.find_all(exp.Column)):
                column.replace(exp.paren(arguments[column.name].copy()))
            call.replace(body)
    return tree


def translate(query: str) -> str:
    tree = _inlined(sqlglot.parse_one(query, read="duckdb"))
    for call in tree.find_all(exp.Anonymous):
        call.set("this", call.name.removeprefix("spark_"))
    for replace in tree.find_all(exp.RegexpReplace):
        # Java writes a back-reference with a dollar sign.
        replacement = replace.args["replacement"]
        replacement.set("this", replacement.name.replace("\\1", "$1"))
    for cte in tree.find_all(exp.CTE):
        cte.set("materialized", None)
    return tree.sql(dialect="spark", comments=False, pretty=True)


def comes_back(file: SqlFile) -> bool:
    """Whether it is one of the small tables that the cluster sends to the warehouse."""
    return file.build == "stored" and file.layer != "tables" and not file.needs


def row_level_steps() -> list[SqlFile]:
    """The count tables and all that they are made from, in order."""
    names = upstream(
        {f.name for f in catalog().values() if comes_back(f)} | {"refusals"}, through_tables=True
    )
    return [file for file in catalog().values() if file.name in names]


def small_tables(connection: Connection, steps: list[SqlFile]) -> Iterator[tuple[str, str]]:
    """The manifest's tables that the steps read, each as a SELECT of its values."""
    for file in steps:
        if file.layer == "tables":
            columns = [row[:2] for row in connection.execute(f"describe {file.name}").fetchall()]
            rows = connection.execute(f"from {file.name}").fetchall()
            cast = ", ".join(
                f"cast(c{n} as {kind}) as {identifier(name)}"
                for n, (name, kind) in enumerate(columns)
            )
            values = ", ".join(
                f"({', '.join(map(literal, row))})" for row in rows or [[None] * len(columns)]
            )
            names = ", ".join(f"c{n}" for n in range(len(columns)))
            yield (
                file.name,
                f"select {cast} from (values {values}) as given ({names}) where {bool(rows)}",
            )
