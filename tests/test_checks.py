"""Each check stays quiet on a clean release, and finds its fault when that is planted."""

import json
import random

import pytest
from labelaudit.checks.definitions import built_in_checks
from studies import BINARY, Study, clean_rows, failures, flipped


class Clean(Study):
    """A release on which every check that can apply does, and passes."""

    def __init__(self, folder):
        super().__init__(folder)
        self.items, self.marks = clean_rows()
        for row in self.items + self.marks:
            row["kind"] = "a" * (row["label"] == "yes")
        for row in self.items:
            row["span"] = json.dumps([row["text"][:10]]) if row["label"] == "yes" else ""
        self.said = [
            {"item_id": r["item_id"], "system": "S", "label": r["label"]} for r in self.items
        ]
        self.table = [{"system": "S", "f1": "1.00", "accuracy": "1.00"}]
        size = {"view": "slices", "column": "n_items", "printed": "80", "source": "Table 1"}
        self.manifest |= {
            "tasks": [
                BINARY,
                {
                    "name": "kind",
                    "multi": True,
                    "labels": ["a"],
                    "when": {"label": "yes"},
                    "required": True,
                },
            ],
            "claims": [
                size | {"id": f"c{n}", "where": {"dimension": "batch", "slice": f"b{n % 3}"}}
                for n in range(4)
            ],
            "licences": [
                {"licence": "CC BY 4.0"},
                {"licence": "cc-by-4.0"},
                {"licence": "MIT", "scope": "code"},
            ],
            "selections": [{"dimension": "batch", "slice": "b0", "systems": ["S"]}],
            "forecasts": [{"id": "f", "none_above": {"f1": 1.0}}],
        }

    def built(self):
        self.add("gold", self.items, text="text", span="span", slices=["batch", "source"])
        self.add("annotations", self.marks, order="order").add("predictions", self.said).add(
            "results", self.table
        )
        return self.load(analyse=True)


def set_all(rows, **values):
    for row in rows:
        row.update(values)


def positives(rows):
    return [row for row in rows if row["label"] == "yes"]


def add_noise(rows, rate):
    rng = random.Random(1)
    for row in rows:
        row["label"] = flipped(row["label"]) if rng.random() < rate else row["label"]


def make_rare(release):
    set_all(release.marks, label="no")
    set_all(release.marks[::40], label="yes")
    set_all(release.marks[1::50], label="yes")


FAULTS = {
    "vocabulary": (lambda r: r.marks[0].update(label="maybe"), '"maybe"'),
    "prediction_vocabulary": (lambda r: r.said[0].update(label="?"), "1 answer off the scale"),
    "gold_complete": (lambda r: r.items[0].update(label=""), "1 item"),
    "rows_read": (
        lambda r: r.add("scorers", "item_id,x\nnobody,1\n", scorers=["x"]),
        "name no item",
    ),
    "taxonomy": (lambda r: positives(r.items)[0].update(kind=""), "kind is empty on 1 row"),
    "spans": (lambda r: positives(r.items)[0].update(span='["zzz zzz"]'), "not in the text"),
    "keys_present": (lambda r: r.marks[0].update(annotator=""), "no annotator"),
    "unique_items": (lambda r: r.items.append(r.items[3]), "i3"),
    "unique_ratings": (lambda r: r.said.append(r.said[3]), "i3 (S)"),
    "id_spellings": (lambda r: r.marks[0].update(annotator="a "), "read as the same annotator"),
    "whole_ids": (lambda r: r.items[0].update(item_id="1.22065E+18"), "was rounded"),
    "label_spellings": (
        lambda r: r.items[0].update(label=r.items[0]["label"].upper()),
        "unusual spelling",
    ),
    "claimed_slices": (
        lambda r: r.manifest["claims"][0]["where"].update(slice="b7"),
        "It has b0, b1, b2",
    ),
    "known_items": (lambda r: r.marks[0].update(item_id="ghost"), "1 item"),
    "rated_items": (lambda r: r.marks.__delitem__(slice(3)), "1 item"),
    "shared_columns": (lambda r: r.marks[0].update(batch="b9"), "batch of annotations.csv"),
    "claims": (
        lambda r: r.manifest["claims"][1].update(printed="81"),
        "81 is printed, and the release gives 80",
    ),
    "claims_agree": (lambda r: r.manifest["claims"][3].update(printed="90"), "80 (c0) and 90 (c3)"),
    "tables_rebuild": (lambda r: r.table[0].update(accuracy="0.50"), "no confusion matrix"),
    "tables_match_predictions": (lambda r: add_noise(r.said, 0.1), "prints accuracy 1.00"),
    "omissions": (lambda r: r.manifest["claims"].pop(2), "leaves out b2"),
    "above_floor": (lambda r: r.table.append({"system": "weak", "f1": "0.30"}), "weak (0.300)"),
    "full_coverage": (lambda r: r.said.__delitem__(slice(120)), "50.0%"),
    "enough_positives": (lambda r: set_all(r.items[::3], label="no"), "b0 (0)"),
    "annotator_bias": (lambda r: set_all(r.marks[::9], label="yes"), "A runs +0.2"),
    "agreement": (lambda r: add_noise(r.marks, 0.2), "Agreement on label is low"),
    "kappa_gap": (make_rare, "but kappa"),
    "better_than_chance": (lambda r: add_noise(r.marks[::3], 0.5), "A is no better than chance"),
    "drift": (lambda r: set_all(r.marks[450::3], label="yes"), "A drifts high"),
    "gold_chosen": (lambda r: set_all(r.marks[:3], label=flipped(r.items[0]["label"])), "i0"),
    "overruled": (lambda r: add_noise(r.items, 0.2), "overrules the majority"),
    "shortcuts": (
        lambda r: [row.update(text=row["text"].upper()) for row in positives(r.items)[::2]],
        "upper case",
    ),
    "duplicates": (lambda r: r.items[1].update(text=r.items[2]["text"] + " more"), "i1 and i2"),
    "licence": (
        lambda r: r.manifest["licences"][1].update(licence="CC-BY-NC-SA-4.0"),
        "The data licences conflict",
    ),
    "text_available": (lambda r: r.items[0].update(text=""), "1 of 240"),
}
PLANTED_ELSEWHERE = {
    "scale_shift",
    "missed_positives",
    "selection",
    "forecasts",
    "group_agreement",
    "tied_votes",
    "base_rates",
    "row_order",
    "missing_class",
    "gold_origin",
    "gold_ties",
    "group_gaps",
    "own_items",
    "swapped_labels",
    "identical_annotators",
    "misaligned",
    "close_lead",
    "above_annotators",
}


def test_a_clean_release_passes_every_check(tmp_path):
    found = Clean(tmp_path).built().validate()
    assert set(found[found.status == "skipped"].check) == {
        "scale_shift",
        "group_agreement",
        "group_gaps",
        "own_items",
        "missing_class",
        "close_lead",
        "tied_votes",
    }
    # Its one system is gold itself, and that is worth a note.
    others = found[~found.status.isin(["pass", "skipped"])]
    assert others[["check", "severity"]].to_numpy().tolist() == [["gold_origin", "info"]]
    assert (
        {check.name for check in built_in_checks().values()}
        == {*FAULTS, *PLANTED_ELSEWHERE}
        == set(found[found.suite != "inputs"].check)
    )


@pytest.mark.parametrize("check", FAULTS)
def test_a_planted_fault_is_found(tmp_path, check):
    release = Clean(tmp_path)
    plant, words = FAULTS[check]
    plant(release)
    found = failures(release.built(), check)
    assert found and words in found[0]["message"]
    assert found[0]["expected"] and found[0]["found"] and found[0]["see"]


@pytest.mark.parametrize(("other", "n_findings"), [("yes", 0), ("no", 1)])
def test_ties_are_noted(study, other, n_findings):
    assert (
        len(failures(study.rated(A=["yes", "no"], B=[other, "no"]).load(), "tied_votes"))
        == n_findings
    )


def test_thresholds_come_from_the_manifest(tmp_path):
    release = Clean(tmp_path)
    release.manifest["thresholds"] = {"min_alpha": 0.99, "min_floor_margin": 0.6}
    assert {finding["check"] for finding in failures(release.built())} == {
        "gold_origin",
        "agreement",
        "above_floor",
    }


def test_analyses_that_did_not_run_are_skipped_not_passed(study, cli):
    built = study.add("gold", clean_rows()[0], text="text").load()
    found = built.validate()
    assert set(found[found.suite == "discovery"].status) == {"skipped"}
    result = cli("report", "shortcuts", "--db", built.path)
    assert result.status == 2 and "--analyse" in result.err
    assert "--analyse" in cli("sql", "from near_duplicates", "--db", built.path).err


def test_a_check_that_cannot_run_is_not_a_pass(example, cli, tmp_path):
    import duckdb

    copy = tmp_path / "copy.duckdb"
    copy.write_bytes(example.path.read_bytes())
    with duckdb.connect(copy) as connection:
        connection.execute("alter table licences drop kind")
    result = cli("validate", "--format", "json")
    assert result.status == 2
    assert [row["check"] for row in result.json if row["status"] == "crashed"] == ["licence"]
