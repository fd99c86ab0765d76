"""The reading that explains the most of one sheet."""

from collections.abc import Iterator

from . import names
from .gold import gold_readings
from .profiles import Profile, Sheet
from .readings import Answers, Reading
from .reshapes import explosions, shaped, stacks, surveys
from .rows import anonymous_readings, long_readings, survey_readings
from .wide import count_readings, wide_readings


def _rated(base: Profile, exploded: list[Profile], answers: Answers) -> Iterator[Reading]:
    plain = list(long_readings(base, answers))
    yield from plain
    for profile in exploded:
        found = list(long_readings(profile, answers))
        yield from found or anonymous_readings(profile, answers)
    for profile in stacks(base):
        yield from long_readings(profile, answers)
    if not any(reading.concord.is_above_chance and not reading.doubts for reading in plain):
        yield from count_readings(base, answers)
        yield from wide_readings(base, answers)
        yield from anonymous_readings(base, answers)
        for profile in surveys(base):
            yield from survey_readings(profile, answers)


def _merit(reading: Reading) -> tuple[object, ...]:
    is_slots = (
        str((reading.rated or {}).get("annotator")).endswith("._key")
        and "stack" in reading.profile.shape
    )
    return (
        not reading.ask,
        reading.concord.is_above_chance,
        reading.has_annotators and not is_slots and "annotator" not in reading.doubts,
        round(
            reading.n_labels
            * (len(reading.labels) if is_slots else 1)
            / reading.profile.sheet.n_rows,
            1,
        ),
        reading.has_annotators,
        -names.label_rank(reading.labels[0].name),
        round(reading.concord.best, 2),
    )


def best_reading(sheet: Sheet, answers: Answers, title: str) -> Reading | None:
    if not (base := shaped(sheet.profile)):
        return None
    exploded = list(explosions(base))
    golds = [
        r
        for p in (base, *exploded)
        for r in gold_readings(p, answers, title)
        if p is base or p.is_inner(r.labels[0].name)
    ]
    rated = list(_rated(base, exploded, answers))
    if answers.label:
        # The answer may name gold, beside the ratings.
        rated = [r for r in rated if not r.sources or golds or r.labels[0].name in answers.label]
    # Nested records are the items only where the rows that hold them have no labels.
    gold = max(golds, key=lambda r: (r.is_strong, r.profile is base), default=None)
    if (
        gold
        and gold.profile is not base
        and not any(c.is_text and gold.profile.is_inner(c.name) for c in gold.profile.own)
    ):
        gold = next((r for r in golds if r.profile is base), None)
    rated = [r for r in rated if r.is_strong or not (gold and gold.is_strong)]
    return max(rated, key=_merit) if rated else gold
