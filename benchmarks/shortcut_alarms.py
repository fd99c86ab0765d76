"""How often labels that are drawn at random meet the conditions of a shortcut warning.

Each task stands for a study of its own, so the corrections are for one task's features.
"""

import random
import tempfile
from pathlib import Path

import labelaudit
import pandas as pd
import tomli_w

N_TASKS = 250
WORDS = [a + b + c for a in "bdfgklmprstv" for b in "aeiou" for c in "dgkmpsx"] + ["not"] * 20
ALARMS = """
    select count(distinct task) from (
        select task, count(*) over (partition by task) as n_features
        from feature_accuracy join feature_tests using (task, kind, feature)
        qualify p_value * n_features <= 0.02 and balanced_accuracy - chance
            >= greatest(0.1, se * sqrt(2 * ln(2 * n_features) + 2.9 * 2.9))
    )"""


def count_alarms(folder: Path, n_items: int) -> int:
    rng = random.Random(n_items)

    def sentence() -> str:
        text = " ".join(rng.choices(WORDS, k=rng.randint(4, 15))) + rng.choice([*".?!", " 7"])
        return rng.choice([text, text.capitalize()])

    columns = {name: [sentence() for _ in range(n_items)] for name in ("first", "second")}
    tasks = []
    for number in range(N_TASKS):
        labels = list("abcde"[: [2, 2, 3, 5][number % 4]])
        weights = [rng.choice([0.05, 0.2, 1]), *[1] * (len(labels) - 1)]
        columns[f"t{number}"] = rng.choices(labels, weights, k=n_items)
        tasks.append({"name": f"t{number}", "labels": labels})
    pd.DataFrame(columns).to_csv(folder / "gold.csv", index_label="item_id")
    manifest = {
        "name": "random",
        "gold": {"path": "gold.csv", "text": ["first", "second"]},
        "tasks": tasks,
        # This keeps the permutation tests short.
        "thresholds": {"max_shortcut_p": 0.99},
    }
    (folder / "labelaudit.toml").write_text(tomli_w.dumps(manifest))
    built = labelaudit.load(folder, db=folder / "random.duckdb", analyse=True)
    return int(built.sql(ALARMS).to_numpy()[0, 0])


if __name__ == "__main__":
    for size in (50, 150, 500, 1500):
        with tempfile.TemporaryDirectory() as name:
            print(f"{size:,} items: {count_alarms(Path(name), size)} of {N_TASKS} tasks")
