"""The kinds of change that are counted, and that a budget can therefore name."""

SIDES = ("old", "new")
ITEM_CHANGES = (
    "items_added", "items_removed", "labels_flipped", "labels_added", "labels_removed",
    "texts_changed", "slices_changed",
)  # fmt: skip
ITEM_FACTS = ("predictions", "outputs")
OTHER_FACTS = ("printed_scores", "claims", "attributes")
WAYS = {
    "changed": "before is not null and after is not null",
    "added": "before is null",
    "removed": "after is null",
}
# These need the release's rows, and can be limited to a slice.
ROW_CHANGES = (
    *ITEM_CHANGES,
    *(f"{facts}_{way}" for facts in ("annotations", *ITEM_FACTS) for way in WAYS),
    "cells_changed",
)
OTHER_CHANGES = (*(f"{facts}_{way}" for facts in OTHER_FACTS for way in WAYS), "ids_respelt")
# Each of these counts every line of one section.
SECTION_CHANGES = {f"{section}_changed": section for section in ("inputs", "columns", "licence")}
KINDS = (*ROW_CHANGES, *OTHER_CHANGES, *SECTION_CHANGES, "new_findings")
