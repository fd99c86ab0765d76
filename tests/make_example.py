"""Write the synthetic example release: python tests/make_example.py releases/example

Planted: a claimed size that is wrong; a printed row that no matrix fits; a system under the floor;
an annotator who drifts high; positives gathered in one batch; a repeated text with two labels;
a wrong gold label; and two licences for the data.
"""

import csv
import random
import sys
from pathlib import Path

THINGS = ["kettle", "lamp", "backpack", "keyboard", "blender", "tent", "clock", "chair", "radio"]
FILLER = (  # noqa: SIM905
    "box arrived monday colour handle cable manual kitchen office weekend gift sister price shelf "
    "small large quiet bright plain heavy light parcel winter garden daily switch cover strap"
).split()
COMPLAINTS = ["broke in a week", "cracked at once", "stopped working", "is not worth it"]
PRAISE = ["works well", "does the job", "looks fine", "was easy to set up"]


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def make_example(folder):
    rng = random.Random(7)

    def answer(label, miss, false_alarm):
        return "yes" if rng.random() < (1 - miss if label == "yes" else false_alarm) else "no"

    gold, ratings, predictions = [], [], []
    for n in range(300):
        item, batch = f"syn_{n + 1:03}", f"batch{n % 3 + 1}"
        label = "yes" if rng.random() < (0.45 if batch == "batch2" else 0.1) else "no"
        phrase = rng.choice(COMPLAINTS if answer(label, 0.2, 0.05) == "yes" else PRAISE)
        text = f"The {rng.choice(THINGS)} {phrase}. Notes: {' '.join(rng.sample(FILLER, 8))}."
        gold.append([item, batch, rng.choice(["shop", "forum"]), label, text])
        for who in sorted(rng.sample(["sim_a", "sim_b", "sim_c", "sim_d"], 3)):
            said = answer(label, 0.1, 0.5 if who == "sim_c" and n >= 120 else 0.03)
            confidence = rng.choice([3, 4, 5, 5] if said == label else [1, 2, 3, 4])
            ratings.append([item, who, said, n + 1, confidence])
        predictions.append(
            [item, "sim-large", answer(label, 0.2, 0.3 if batch == "batch3" else 0.08)]
        )
        predictions.append([item, "sim-small", answer(label, 0.7, 0.2)])
    negatives = [row for row in gold if row[3] == "no"]
    negatives[5][4] = next(row for row in gold if row[3] == "yes")[4]
    negatives[20][3] = "yes"
    write(folder / "gold.csv", "item_id batch source label text", gold)
    write(folder / "annotations.csv", "item_id annotator label order confidence", ratings)
    write(folder / "predictions.csv", "item_id system label", predictions)
    positives = sum(row[3] == "yes" for row in gold)
    table = [
        [
            name,
            f"{tp / (tp + fp):.3f}",
            f"{tp / positives:.3f}",
            f"{2 * tp / (tp + fp + positives) + slip:.3f}",
        ]
        for name, tp, fp, slip in [("sim-rules", 20, 45, 0), ("sim-tuned", 50, 20, 0.05)]
    ]
    write(folder / "table2.csv", "system precision recall f1", table)


if __name__ == "__main__":
    make_example(Path(sys.argv[1]))
