"""Store what is known about each annotator."""

from ...errors import InputError, unknown
from ...text import fold
from ...warehouse.label_keys import label_keys
from ...warehouse.quoting import literal
from ...warehouse.rows import insert
from ..files.columns import Plan
from ..files.reader import Reader
from .store import Stored


def store_annotator_attributes(reader: Reader, stored: Stored) -> None:
    manifest = reader.release.manifest
    spec = manifest.annotators
    values: dict[tuple[str, str], str] = {}
    keys: dict[str, str] = {}
    if spec:
        found = [(who, k, v) for who, own in spec.attributes.items() for k, v in own.items()]
        table, key = stored.annotations, "annotator"
        if spec.path:
            wanted = [spec.annotator, *spec.groups]
            table = reader.store(Plan("_people", spec, "annotators", wanted))
            key = spec.annotator
        if table:
            others = [name for name in table.columns if fold(name) != fold(key)]
            for name in spec.groups or (others if spec.path else []):
                found += reader.connection.execute(
                    f"select distinct {table.column(key)}, {literal(name)}, "
                    f"stripped({table.column(name)}) as value from {table.sql} where value != ''"
                ).fetchall()
        keys = label_keys({value for _, _, value in found})
        for who, name, value in found:
            if keys[values.setdefault((who, name), value)] != keys[value]:
                raise InputError(f"annotator {who!r} has more than one value of {name!r}")
    names = {name for _, name in values}
    for name in manifest.design.groups_differ:
        if name not in names:
            raise InputError("design.groups_differ: " + unknown("attribute", name, sorted(names)))
    spellings: dict[str, str] = {}
    insert(
        reader.connection,
        "annotator_attributes",
        (
            {
                "annotator": who,
                "attribute": name,
                "group_name": spellings.setdefault(keys[value], value),
                "is_meant_to_differ": name in manifest.design.groups_differ,
            }
            for (who, name), value in sorted(values.items(), key=str)
        ),
    )
