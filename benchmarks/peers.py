"""The work as users do it today: python benchmarks/peers.py JOB FOLDER. Each job prints JSON."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

N_ITERATIONS = 50


def read(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"{name}.csv", engine="pyarrow")


def core(folder: Path) -> dict[str, float]:
    """Floors, bias, pairwise kappa and alpha for every slice, on integer codes throughout."""
    import krippendorff

    gold, marks = read(folder, "gold"), read(folder, "annotations")
    truth = (gold["label"] == "yes").to_numpy()
    votes = pd.DataFrame(
        {
            "item": pd.Index(gold["item_id"]).get_indexer(marks["item_id"]),
            "who": pd.factorize(marks["annotator"], sort=True)[0],
            "yes": (marks["label"] == "yes").to_numpy(),
        }
    )
    del marks
    if votes.duplicated(["item", "who"]).any():
        raise ValueError("repeated ratings")
    tallies = np.bincount(2 * votes["item"] + votes["yes"], minlength=2 * len(gold)).reshape(-1, 2)
    gaps = votes["yes"].astype("int8") - truth[votes["item"]]
    pairs = votes.merge(votes, on="item", suffixes=("", "2"))
    pairs = pairs[pairs["who"] < pairs["who2"]]
    pairs["agree"] = pairs["yes"] == pairs["yes2"]
    found = {}
    for column in (None, "s0", "s1"):
        codes, names = pd.factorize(gold[column]) if column else (np.zeros(len(gold), int), ["all"])
        rates = np.bincount(codes, truth) / np.bincount(codes)
        bias = gaps.groupby([codes[votes["item"]], votes["who"]]).mean()
        means = pairs.groupby([codes[pairs["item"]], "who", "who2"])[
            ["agree", "yes", "yes2"]
        ].mean()
        apart = means["yes"] + means["yes2"] - 2 * means["yes"] * means["yes2"]
        alphas = [
            krippendorff.alpha(value_counts=tallies[codes == code], level_of_measurement="nominal")
            for code in range(len(names))
        ]
        found |= {
            f"{column or 'all'} floor": np.mean(2 * rates / (1 + rates)),
            f"{column or 'all'} bias": bias.max(),
            f"{column or 'all'} kappa": (1 - (1 - means["agree"]) / apart).mean(),
            f"{column or 'all'} alpha": np.mean(alphas),
        }
    return found


def expectations(folder: Path) -> dict[str, float]:
    """Null, vocabulary and key checks with Great Expectations on pandas."""
    import great_expectations as gx
    from great_expectations import expectations as expect

    gold, marks = read(folder, "gold"), read(folder, "annotations")
    keys = {
        "gold": [expect.ExpectColumnValuesToBeUnique(column="item_id")],
        "annotations": [
            expect.ExpectCompoundColumnsToBeUnique(column_list=["item_id", "annotator"])
        ],
    }
    source, n_failed = gx.get_context(mode="ephemeral").data_sources.add_pandas("release"), 0
    for name, frame in {"gold": gold, "annotations": marks}.items():
        checks: list[Any] = [
            expect.ExpectColumnValuesToNotBeNull(column=c) for c in ("item_id", "label")
        ]
        checks += [
            expect.ExpectColumnValuesToBeInSet(column="label", value_set=["no", "yes"]),
            *keys[name],
        ]
        whole = source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
        result = whole.get_batch({"dataframe": frame}).validate(gx.ExpectationSuite(name, checks))
        n_failed += result.statistics["unsuccessful_expectations"]
    return {"errors": n_failed}


def lexicon(folder: Path) -> dict[str, float]:
    gold = read(folder, "gold")
    pattern = (
        r"\b(?:" + "|".join(map(re.escape, (folder / "terms.txt").read_text().split())) + r")\b"
    )
    hits = gold["text"].str.contains(pattern, case=False)
    return {"n_hits": hits.sum(), "tp": (hits & (gold["label"] == "yes")).sum()}


def crowd_kit(folder: Path) -> dict[str, float]:
    from crowdkit.aggregation import DawidSkene

    marks = read(folder, "annotations").rename(columns={"item_id": "task", "annotator": "worker"})
    model = DawidSkene(n_iter=N_ITERATIONS, tol=-np.inf).fit(marks)
    return {"positive share": (model.labels_ == "yes").mean()}


def our_dawid_skene(folder: Path) -> dict[str, float]:
    """Our fit alone, from the same file, as the command line cannot fix the iterations."""
    from labelaudit.analyses.dawid_skene import fit

    marks = read(folder, "annotations")
    items, raters, labels = (
        pd.factorize(marks[c], sort=c == "label")[0] for c in ("item_id", "annotator", "label")
    )
    truth, _ = fit(items, raters, labels, 2, N_ITERATIONS, tolerance=0)
    return {"positive share": truth.argmax(axis=0).mean()}


def api(folder: Path) -> dict[str, float]:
    import labelaudit

    manifest = {"name": "bench", "gold": {"slices": ["s0", "s1"]}}
    manifest["tasks"] = [{"name": "label", "labels": ["no", "yes"], "positive": "yes"}]
    frames = {name: read(folder, name) for name in ("gold", "annotations")}
    warehouse = labelaudit.from_frames(manifest, db=folder / "api.duckdb", **frames)
    return {
        name: len(warehouse.report(name)) for name in ("baselines", "bias", "pairs", "agreement")
    }


if __name__ == "__main__":
    found = globals()[sys.argv[1]](Path(sys.argv[2]))
    print(json.dumps({name: float(value) for name, value in found.items()}))
