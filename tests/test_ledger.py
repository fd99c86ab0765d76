"""Every row of every file is used or counted under its reason, in each shape and format."""

import csv
import gzip
import io
import json
import random
from collections import Counter

import labelaudit
import openpyxl
import pandas as pd
import pytest
from labelaudit import InputError
from studies import BINARY, failures, keyed, one, rows

FORMATS = ["csv", "tsv", "csv.gz", "xlsx", "jsonl", "json", "parquet"]
PEOPLE = ["A", "B", "C"]
VERDICTS = {"yes": "used", "no": "used", "": "missing", "NA": "missing", "maybe": "off the scale"}
# The reason that a row is put down to, if it has no label in use.
FIRST = ["skipped", "no id", "off the scale", "repeated", "missing"]


def saved(records, suffix, rng):
    """The file, its rows that are no record, and the line on which each record starts."""
    if suffix in ("json", "parquet"):
        frame = pd.DataFrame(records)
        return json.dumps(records) if suffix == "json" else frame.to_parquet(), Counter(), {}
    extra, header = Counter(), list(records[0])
    grid = [] if suffix == "jsonl" else [["Our labels"], []][: rng.choice([0, 0, 2])]
    extra["above the header"] = len(grid)
    grid += [] if suffix == "jsonl" else [header]
    untidy, places = rng.choice([0, 0.2]), []
    for record in records:
        if rng.random() < untidy:
            filler = [] if suffix == "jsonl" else rng.choice([[], [""] * len(header), header])
            grid.append(filler)
            extra["repeated header" if any(filler) else "blank"] += 1
        places.append(len(grid))
        grid.append(
            record
            if suffix == "jsonl"
            else [v if isinstance(v, str) else json.dumps(v) for v in record.values()]
        )
    if suffix == "xlsx":
        book, out = openpyxl.Workbook(), io.BytesIO()
        for row in grid:
            book.active.append(row)
        book.save(out)
        return out.getvalue(), extra, {n: place + 1 for n, place in enumerate(places)}
    out, starts = io.StringIO(), []
    writer = csv.writer(
        out, delimiter="\t" if suffix == "tsv" else ",", lineterminator=rng.choice(["\n", "\r\n"])
    )
    for row in grid:
        starts.append(out.getvalue().count("\n") + 1)
        out.write(
            (json.dumps(row) if row else "") + "\n"
        ) if suffix == "jsonl" else writer.writerow(row)
    content = out.getvalue().encode()
    return (
        gzip.compress(content) if suffix == "csv.gz" else content,
        extra,
        {n: starts[p] for n, p in enumerate(places)},
    )


def made(shape, rng):
    """A record, its ratings as (annotator, label), and the section's keys."""
    labels = list(VERDICTS) + ["yes", "no"] * 2
    if shape == "long":
        said = [(rng.choice([*PEOPLE, *PEOPLE, ""]), rng.choice(labels))]
        return {"annotator": said[0][0], "label": said[0][1]}, said, {}
    if shape == "counts":
        votes = {"yes": rng.choice([0, 0, 2]), "no": rng.choice([0, 1])}
        said = [(object(), label) for label, n in votes.items() for _ in range(n)]
        return (
            {f"n_{k}": str(n) for k, n in votes.items()},
            said,
            {"counts": {k: f"n_{k}" for k in votes}},
        )
    said = [(who, rng.choice([*labels, "", "", ""])) for who in PEOPLE]
    if shape == "wide":
        return dict(said), said, {"annotators": PEOPLE}
    said = said[: rng.randint(0, 3)]
    return (
        {"votes": json.dumps([{"annotator": who, "label": label} for who, label in said])},
        said,
        {"explode": "votes"},
    )


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("shape", ["long", "wide", "counts", "nested"])
def test_the_ledger_is_what_the_files_hold(study, shape, suffix):
    rng = random.Random(f"{shape} {suffix}")
    expected, seen, n_used, strays = Counter(), set(), Counter(), set()
    may_skip = rng.random() < 0.5
    for file in (f"part{n}.{suffix}" for n in range(rng.randint(1, 2))):
        records, stray_records = [], []
        for n in range(40):
            record, said, keys = made(shape, rng)
            item, is_skipped = (
                rng.choice([*map(str, range(25)), "", " "]),
                may_skip and rng.random() < 0.1,
            )
            note = rng.choice(["plain", "plain", "two\n\nparagraphs" if suffix != "tsv" else "x"])
            records.append(
                {"item_id": item, **record, "state": "bad" if is_skipped else "ok", "note": note}
            )
            outcomes = []
            for who, label in said:
                outcome = (
                    "skipped"
                    if is_skipped
                    else "missing"
                    if shape == "wide" and not label
                    else VERDICTS[label]
                    if who and item.strip()
                    else "no id"
                )
                outcomes.append(
                    "repeated" if outcome == "used" and (item, who) in seen else outcome
                )
                seen |= {(item, who)} if outcome == "used" else set()
            stray_records += [n] if "off the scale" in outcomes else []
            n_used[file] += outcomes.count("used")
            outcomes = outcomes or ["skipped" if is_skipped and shape == "counts" else "missing"]
            expected[file, min(outcomes, key=["used", *FIRST].index)] += 1
        content, extra, lines = saved(records, suffix, rng)
        study.write(file, content)
        expected.update({(file, outcome): n for outcome, n in extra.items() if n})
        strays |= {(file, lines.get(n)) for n in stray_records}
    study.add("gold", [{"item_id": n, "label": "no"} for n in range(25)])
    built = study.load(annotations={"path": "part*", "skip": {"state": "bad"}, **keys})
    ledger = "from row_ledger where file != 'gold.csv'"
    assert keyed(built, f"select file, outcome, n_rows {ledger} and n_rows > 0") == expected
    assert keyed(built, f"select file, n_cells {ledger} and outcome = 'used'") == n_used
    assert one(built, "select count(*) from ratings") == n_used.total()
    assert (
        set(keyed(built, "select file, line, 1 from fault_examples where fault = 'off_scale'"))
        == strays
    )


def ledger(built, file):
    return keyed(built, f"select outcome, (n_rows, n_cells) from row_ledger where file = '{file}'")


def test_a_file_that_two_sections_read_is_counted_once(study):
    text = "item_id,label,A,B\n1,yes,,\n2,,no,NA\n3,,,\n\n"
    built = (
        study.add("gold", text, "all.csv")
        .add("annotations", text, "all.csv", annotators=["A", "B"])
        .load()
    )
    assert ledger(built, "all.csv") == {"used": (2, 2), "missing": (1, 7), "blank": (1, 0)}


def test_other_inputs_are_accounted_for(study):
    study.add("items", "item_id,text\n1,a\n2,b\n2,c\n,d\n", text="text").rated(A=["", "yes", "no"])
    study.add("predictions", "item_id,label\n1,junk\n2,\n9,no\n").add(
        "results", "Table 1\nsystem,f1\nS,0.5\nT,-\n,\n"
    )
    study.add("scorers", "item_id,x\n1,0.5\n1,0.7\n2,NA\n9,0.1\n", scorers=["x"]).add(
        "lexicons", "# Ours\na\n\nb\n", "l.txt", name="l"
    )
    built = study.add("annotators", "annotator,site\na,north\nZ,south\n").load()
    assert keyed(
        built,
        "select file, string_agg(outcome || ' ' || n_rows, ', ' order by outcome) from row_ledger group by 1",
    ) == {
        "items.csv": "no id 1, repeated 1, used 2",
        "annotations.csv": "missing 1, used 2",
        "predictions.csv": "missing 1, unknown item 1, used 1",
        "results.csv": "above the header 1, blank 1, missing 1, used 1",
        "scorers.csv": "missing 1, repeated 1, unknown item 1, used 1",
        "l.txt": "blank 1, skipped 1, used 2",
        "annotators.csv": "unknown annotator 1, used 1",
    }
    assert keyed(built, "select annotator, group_name from annotator_attributes")["A"] == "north"


def test_absent_paths_and_questions_that_were_not_asked(study):
    answers = [{"main": "yes"}, "no", {"other": 1}, {"main": None}]
    study.add(
        "gold",
        "\n".join(json.dumps({"item_id": n, "a": a, "kind": "x"}) for n, a in enumerate(answers)),
        "g.jsonl",
        columns={"label": "a.main"},
    )
    built = study.load(tasks=[BINARY, {"name": "kind", "labels": ["x"], "when": {"label": "yes"}}])
    assert ledger(built, "g.jsonl") == {
        "used": (2, 3),
        "no such path": (1, 1),
        "missing": (1, 1),
        "not asked": (0, 3),
    }


def test_the_verdict_counts_what_was_used_and_says_what_was_not(study, cli):
    study.add("annotations", "item_id,annotator,label\n1,A,yes\n1,B,no\n2,C,NA\n")
    opening = " ".join(cli("audit", study.save()).out.split("\n\n")[0].split())
    assert (
        "1 item, 2 ratings by 2 annotators" in opening
        and "1 row (missing) of annotations.csv" in opening
    )
    study.add("annotations", "item_id,annotator,label\n1,A,yes\n1,B,no\n")
    assert "Left out" not in cli("audit", study.save()).out


def test_a_message_names_the_one_file_and_line(study):
    for who in "ABCDE":
        study.write(f"by/{who}.csv", f"item_id,label\n1,no\n\n2,{'nope' if who == 'E' else 'no'}\n")
    (finding,) = failures(
        study.load(annotations={"path": "by", "annotator": "_file"}), "vocabulary"
    )
    assert (
        finding["message"].startswith("by/E.csv has") and "by/E.csv, line 4" in finding["message"]
    )
    with pytest.raises(InputError, match="annotations.csv, line 4: a vote count"):
        study.add("annotations", "item_id,y\n1,2\n\n2,few\n", counts={"yes": "y"}).load()


def test_a_regular_file_does_not_pass_through_python(study, monkeypatch):
    for name in ("write_regular", "delimited_rows"):
        monkeypatch.setattr(f"labelaudit.loaders.files.one_file.{name}", None)
    built = study.gold(["no", "typo", "yes"]).load()
    assert rows(built, "select file, line from fault_examples") == [{"file": "gold.csv", "line": 3}]


def test_a_json_key_given_twice_is_never_dropped_unseen(study):
    keyed_twice = '{"a": {"label": "yes"}, "b": {"label": "no"}, "a": {"label": "no"}}'
    built = study.add("gold", keyed_twice, "g.json", item="_key").load()
    assert ledger(built, "g.json") == {"used": (2, 2), "repeated": (1, 1)}
    for name in ("g.json", "g.jsonl"):
        study.add("gold", '{"item_id": 1, "label": "yes", "label": "no"}', name)
        with pytest.raises(labelaudit.InputError, match="one key two different values"):
            study.load()


@pytest.mark.parametrize("header", ["Item Id,label", "ITEM-ID,Label", "itemId,label"])
def test_a_header_is_known_again_in_its_own_spelling(study, header):
    built = study.add("gold", f"{header}\n1,yes\n{header}\n2,no\n").load()
    assert ledger(built, "gold.csv") == {"used": (2, 2), "repeated header": (1, 0)}


@pytest.mark.parametrize(("more", "n_notes"), [("Approve,Reject", 0), ("note,time", 1)])
def test_only_mturk_rows_may_stop_short_without_a_note(study, more, n_notes):
    built = study.add("gold", f"item_id,label,{more}\n1,yes\n2,no\n").load()
    assert keyed(built, "select 'n', count(*) from load_notes") == {"n": n_notes}
