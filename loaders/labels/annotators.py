"""Store what is known about each annotator, under the ids that the ratings use."""

from collections.abc import Iterator

from ...errors import InputError, unknown
from ...manifest.sections import Annotators
from ...text import first_few, fold
from ...warehouse.label_keys import label_keys
from ...warehouse.quoting import literal
from ...warehouse.rows import column, insert
from ..files.columns import Table
from ..files.ledger import FileAccount
from ..files.reader import Reader
from .store import Stored

Attribute = tuple[str, str, str]
"""An annotator, an attribute and its value."""
People = list[tuple[str, dict[str, str], FileAccount]]


def read_people(reader: Reader) -> People:
    """The rows of the annotators' own file: each one's id and attributes."""
    spec = reader.release.manifest.annotators
    if not spec or not spec.path:
        return []
    people = []
    for _, row, account in reader.rows(spec, "annotators", [spec.annotator, *spec.groups]):
        table = Table(account.file.name, "", list(row), lambda query: None)
        own = {fold(name): cell for name, cell in row.items()}
        names = spec.groups or [name for name in row if fold(name) != fold(spec.annotator)]
        for name in (spec.annotator, *names):
            table.column(name)
        people.append((own[fold(spec.annotator)], {n: own[fold(n)] for n in names}, account))
    return people


def _declared(reader: Reader, stored: Stored, spec: Annotators) -> Iterator[Attribute]:
    yield from ((who, k, v) for who, own in spec.attributes.items() for k, v in own.items())
    if (table := stored.annotations) and not spec.path:
        for name in spec.groups:
            yield from reader.connection.execute(
                f"""select distinct annotator, {literal(name)}, stripped({table.column(name)}) as v
                from {table.sql} where v != '' and annotator != ''"""
            ).fetchall()


def store_annotator_attributes(reader: Reader, stored: Stored, people: People) -> None:
    manifest = reader.release.manifest
    spec = manifest.annotators or Annotators()
    found = [*_declared(reader, stored, spec)]
    found += [(who, k, v) for who, own, _ in people for k, v in own.items() if who and v]
    raters = column(reader.connection, "select rater from raters where not is_system order by 1")
    named = [who for who, _, _ in (*found, *people)]
    keys = label_keys({*raters, *named, *(value for _, _, value in found)} if named else ())
    rater_of = {keys[rater]: rater for rater in raters if named}
    seen = set()
    for who, _, account in people:
        if outcome := (
            "no id"
            if not who
            else "unknown annotator"
            if keys[who] not in rater_of
            else "repeated"
            if keys[who] in seen
            else None
        ):
            account.left_out[outcome] += 1
        seen.add(keys[who])
    absent = [rater_of[key] for key in sorted(rater_of.keys() - {keys[who] for who in named})]
    if absent and (people or len(absent) == len(raters)):
        place = people[0][2].file.name if people else "[annotators]"
        note = f"of {len(raters):,} annotators are absent from it: {first_few(absent, 5)}"
        reader.release.notes["unmatched", place] = (len(absent), note)
    values: dict[tuple[str, str], str] = {}
    for who, name, value in found:
        if keys[values.setdefault((rater_of.get(keys[who], who), name), value)] != keys[value]:
            raise InputError(f"annotator {who!r} has more than one value of {name!r}")
    names = {name for _, name in values}
    for name in manifest.design.groups_differ:
        if name not in names:
            raise InputError("design.groups_differ: " + unknown("attribute", name, sorted(names)))
    spellings: dict[str, str] = {}
    rows = (
        {
            "annotator": who,
            "attribute": name,
            "group_name": spellings.setdefault(keys[value], value),
            "is_meant_to_differ": name in manifest.design.groups_differ,
        }
        for (who, name), value in sorted(values.items())
    )
    insert(reader.connection, "annotator_attributes", rows)
