"""Seeded synthetic releases of many shapes."""

import json
from dataclasses import dataclass
from pathlib import Path

import duckdb


@dataclass(frozen=True)
class Shape:
    n_labels: int
    per_item: int = 5
    n_annotators: int = 200
    n_classes: int = 2
    n_slices: int = 2
    n_words: int = 0
    n_terms: int = 0
    n_systems: int = 0
    is_shuffled: bool = False
    suffix: str = "csv"
    seed: int = 0

    @property
    def classes(self) -> list[str]:
        return ["no", "yes"] if self.n_classes == 2 else [f"c{n}" for n in range(self.n_classes)]


def _word(number: str) -> str:
    """A made-up word of three to eight letters."""
    return (
        f"translate(left(md5(cast({number} as varchar)), 3 + cast({number} % 6 as integer)), "
        "'0123456789', 'ghiklmnors')"
    )


def _manifest(shape: Shape) -> str:
    lines = [
        'name = "bench"',
        f'[gold]\npath = "gold.{shape.suffix}"',
        f"slices = {json.dumps([f's{n}' for n in range(shape.n_slices)])}",
        'text = "text"' if shape.n_words else "",
        f'[annotations]\npath = "annotations.{shape.suffix}"' if shape.per_item else "",
        f'[[tasks]]\nname = "label"\nlabels = {json.dumps(shape.classes)}',
        'positive = "yes"' * (shape.n_classes == 2),
        f'[[predictions]]\npath = "predictions.{shape.suffix}"' if shape.n_systems else "",
        '[[lexicons]]\nname = "terms"\npath = "terms.txt"' if shape.n_terms else "",
    ]
    return "\n".join(filter(None, lines)) + "\n"


def make_release(folder: Path, shape: Shape) -> Path:
    """Write the release, unless the folder already has it."""
    if (folder / "labelaudit.toml").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    n_items, k, pool = shape.n_labels // max(shape.per_item, 1), shape.n_classes, shape.n_annotators
    db = duckdb.connect(config={"temp_directory": str(folder / "spills")})
    db.execute(f"""
        set enable_progress_bar = false;
        create macro draw(n, a, b) as cast(hash(concat_ws(':', {shape.seed}, a, b)) % n as bigint);
        create macro named(class) as {shape.classes}[class + 1];
        create macro noisy(class, percent, a, b) as
            named(if(draw(100, a, b) < percent, (class + 1 + draw({k - 1}, b, a)) % {k}, class));
        create table items as
        select i, concat('item_', i) as item_id,
            if({k} = 2, cast(draw(100, i, 'y') < 18 as bigint), draw({k}, i, 'y')) as class,
            draw({pool}, i, 'first') as first,
                1 + draw({max(pool // max(shape.per_item, 1), 1)}, i, 'step') as step
        from range({n_items}) as t (i)""")

    def write(name: str, query: str) -> None:
        order = "order by hash(concat(*columns(*)))" if shape.is_shuffled else ""
        db.execute(f"copy (from ({query}) {order}) to '{folder / name}.{shape.suffix}'")

    columns = [
        f"concat('v', draw({4 + 2 * (n % 2)}, i, {n})) as s{n}" for n in range(shape.n_slices)
    ]
    if shape.n_words:
        # Word frequencies fall off as in real text.
        rank = "cast(pow(30000, draw(1000000, i, w) / 1e6) as bigint)"
        db.execute(
            f"create table words as select list({_word('n')} order by n) as words from range(1, "
            "30001) as t (n)"
        )
        db.execute("set variable words = (from words)")
        columns.append(
            f"array_to_string(list_transform(range({shape.n_words}), lambda w: "
            f"concat(getvariable('words')[{rank}], if(w % 12 = 11, '.', ''))), ' ') as text"
        )
        terms = db.execute(
            f"select distinct {_word('n')} from range(3000, 30000, 13) as t (n) order by 1"
        ).fetchall()
        (folder / "terms.txt").write_text(
            "\n".join(
                term
                for (term,) in terms[:: max(len(terms) // max(shape.n_terms, 1), 1)][
                    : shape.n_terms
                ]
            )
        )
    write("gold", f"select {', '.join(['item_id', *columns])}, named(class) as label from items")
    if shape.per_item:
        write(
            "annotations",
            f"""
            select item_id, concat('ann_', who) as annotator,
                noisy(class, 5 + who % 20, i, who) as label
            from (select *, (first + step * unnest(range({shape.per_item}))) % {pool} as who
                from items)""",
        )
    if shape.n_systems:
        write(
            "predictions",
            f"""
            select item_id, concat('system_', s) as system,
                noisy(class, 10 + 3 * s, i, concat('s', s)) as label
            from (select *, unnest(range({shape.n_systems})) as s from items)""",
        )
    (folder / "labelaudit.toml").write_text(_manifest(shape))
    return folder
