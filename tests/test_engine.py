"""The order of the SQL files, and building them within a memory limit."""

import duckdb
import labelaudit
import pytest
from labelaudit.engine import layers, pipeline
from labelaudit.loaders.sources.release import open_release
from labelaudit.warehouse.catalog import LAYERS, catalog, relations_read
from studies import clean_rows, rows


def test_a_layer_reads_only_downwards():
    files = catalog()
    edges = [(file, files[name]) for file in files.values() for name in file.reads & files.keys()]
    assert len(edges) > 300
    assert [
        (a.name, b.name) for a, b in edges if LAYERS.index(b.layer) > LAYERS.index(a.layer)
    ] == []


def test_what_a_query_reads_comes_from_a_parse():
    query = "with a as (from b), c as (select 1) select extract(year from x), (select 1 from d) from a, e semi join f using (k)"
    assert relations_read(query) == {"b", "d", "e", "f"}


def figures(built):
    found = rows(built, "select value from agreement order by all")
    return [row["value"] for row in found] + [
        len(rows(built, name)) for name in ("from ratings", "from fault_examples")
    ]


def test_batches_give_the_same_figures(study, monkeypatch):
    gold, marks = clean_rows()
    # Repeats and orphans, in the first batch and in the last.
    study.add("gold", gold[5:]).add("annotations", marks + marks[:30] + marks[-30:])
    whole = figures(study.load())
    statements, execute = [], layers._execute
    monkeypatch.setattr(layers, "BATCH_ROWS", 100)
    monkeypatch.setattr(
        layers,
        "_execute",
        lambda c, statement: (statements.append(statement), execute(c, statement)),
    )
    assert figures(study.load()) == pytest.approx(whole)
    assert sum(statement.startswith("insert into item_votes") for statement in statements) == 7


def test_work_past_the_memory_limit_spills_and_gives_the_same_figures(study):
    duckdb.execute(f"""copy (select md5((n // 3)::text) as item_id, n % 3 as annotator, if(hash(n // 2) % 3 = 0, 'yes', 'no') as label
        from range(900000) as t (n)) to '{study.folder / "marks.csv"}'""")
    study.save(annotations={"path": "marks.csv"})
    found, spilled = [], {}
    for limit in ("90MB", "2GB"):
        sizes = []

        def watch(step, sizes=sizes):
            sizes.append(sum(path.stat().st_size for path in study.folder.glob(".*/spills/*")))

        options = pipeline.Options(threads=1, memory_limit=limit, progress=watch)
        built = labelaudit.open(
            pipeline.load(open_release(study.folder), study.folder / "x.duckdb", options)
        )
        found.append(built.report("agreement").value.tolist())
        spilled[limit] = max(sizes) > 0
    assert spilled == {"90MB": True, "2GB": False} and found[0] == pytest.approx(found[1])


@pytest.mark.parametrize("is_default", [True, False])
def test_only_the_default_limit_is_lifted_for_a_step_that_cannot_spill(is_default):
    connection = duckdb.connect(config={"temp_directory": ""})
    connection.execute(
        f"set memory_limit = '20MB'; set variable may_lift_memory_limit = {is_default}"
    )
    step = "create table gathered as select list(range) as numbers from range(5000000)"
    if is_default:
        layers._execute(connection, step)
        assert connection.execute("select len(numbers) from gathered").fetchall() == [(5000000,)]
    else:
        with pytest.raises(duckdb.OutOfMemoryException):
            layers._execute(connection, step)
