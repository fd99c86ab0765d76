"""The canned reports. Each is one view, filtered and sorted; none computes anything."""

from typing import NamedTuple


class Report(NamedTuple):
    view: str
    title: str
    shown: str
    """The columns that fit a terminal, as `column` or `column:heading`. Other formats get all."""
    order: str
    where: str = ""
    then: str = ""
    """A report that a terminal shows next."""


POSITIVE = (
    "(task, label) not in (select (task, label) from task_labels join tasks using (task) where "
    "label != positive)"
)
INTERVAL = "ci_low:low ci_high:high"
PAIR = "annotator_a:a annotator_b:b n_items:n"

REPORTS = {
    "base-rates": Report(
        "base_rates",
        "How common each label is",
        f"label n_items:items n_label:count rate {INTERVAL} class_share:share has_too_few:too_few",
        "label_no",
        POSITIVE,
    ),
    "baselines": Report(
        "baselines",
        "What trivial predictors score",
        "predictor n_items:items precision recall f1 macro_f1 accuracy",
        "predictor",
    ),
    "floors": Report(
        "floor_comparisons",
        "Systems beside the better of a constant answer and guessing",
        "system metric value floor margin origin",
        "metric != 'f1', metric, margin, system",
    ),
    "results": Report(
        "printed_scores",
        "Printed scores beside their floor",
        "system metric printed floor margin is_under_floor:under",
        "result_no, metric",
    ),
    "rebuilt": Report(
        "rebuilt_results",
        "Confusion matrices that fit each printed row",
        "system status n_solutions:fits tp fp f1 doubt note",
        "result_no",
    ),
    "claims": Report(
        "claim_results",
        "The paper's numbers against the release's",
        "claim status printed computed note",
        "status = 'match', status, claim",
    ),
    "omissions": Report(
        "omitted_slices",
        "Slices that the paper's claims leave out",
        "source n_items:items n_covered:covered is_largest:largest",
        "n_items desc, source",
    ),
    "bias": Report(
        "annotator_bias",
        "Annotators against gold, or against their peers if there is none",
        f"annotator label n_items:items annotator_rate:says gold_rate:ref bias {INTERVAL}",
        "abs(bias) desc, annotator, label",
        POSITIVE,
    ),
    "shifts": Report(
        "scale_shifts",
        "Annotators and systems against the reference, on an ordered scale",
        f"rater n_items:items shift {INTERVAL} rmse correlation",
        "is_system, abs(shift) desc, rater",
    ),
    "calibration": Report(
        "annotator_comparisons",
        "Each annotator against their peers on the same items",
        f"annotator label n_items:items bias {INTERVAL} verdict",
        "abs(bias) desc, annotator, label",
        f"reference = 'peers' and {POSITIVE}",
    ),
    "annotators": Report(
        "annotator_quality",
        "Coverage and accuracy of each annotator",
        "annotator n_items:items coverage reference accuracy kappa is_at_chance:at_chance",
        "kappa, annotator",
    ),
    "standing": Report(
        "annotator_standing",
        "Whether each annotator beats chance",
        "annotator reference n_items:items measure value others_value:others "
        "is_at_chance:at_chance obstacle",
        "question_no, value, annotator",
    ),
    "annotator-confusion": Report(
        "annotator_confusion",
        "Each annotator's confusion under Dawid-Skene",
        "annotator true_label label probability",
        "annotator, true_label, label",
    ),
    "confidence": Report(
        "confidence_accuracy",
        "Accuracy by stated confidence",
        f"annotator confidence n_ratings:ratings accuracy {INTERVAL}",
        "annotator != '(all)', annotator, confidence",
    ),
    "drift": Report(
        "annotator_drift",
        "Where each annotator's drift first shows (needs an order column)",
        "annotator n_items:items annotator_rate:rate direction onset position item_id",
        "position, annotator",
    ),
    "running-rates": Report(
        "running_rates",
        "Running positive rates (needs an order column)",
        "annotator position item_id annotator_rate:rate reference_rate:ref bias",
        "annotator, position",
    ),
    "groups": Report(
        "group_bias",
        "Bias by group of annotators",
        "attribute group_name:group label n_annotators:people n_ratings:ratings "
        "annotator_rate:says bias",
        "attribute, group_name, label",
        POSITIVE,
    ),
    "group-differences": Report(
        "group_differences",
        "How far groups of annotators differ",
        f"attribute group_a:a group_b:b label n_annotators:people difference {INTERVAL}",
        "attribute, group_a, group_b, label",
    ),
    "error-floors": Report(
        "error_floors",
        "The least error of a constant answer on an ordered scale",
        "n_items:items median_label:median mean_absolute_error rmse",
        "n_items",
    ),
    "group-agreement": Report(
        "group_agreement",
        "Agreement within and between groups",
        "attribute group_a:a group_b:b n_pairs:pairs observed cohen_kappa:kappa gwet_ac1:ac1",
        "attribute, group_a, group_b",
    ),
    "bias-comparison": Report(
        "bias_comparison",
        "Annotators' and systems' bias side by side",
        f"rater kind bias {INTERVAL}",
        "bias desc, rater",
    ),
    "coverage": Report(
        "rating_coverage",
        "Ratings on each item",
        "n_items:items n_ratings:ratings n_single:single min_ratings:min max_ratings:max "
        "n_annotators:people n_without_gold:no_gold",
        "",
    ),
    "contested": Report(
        "contested_negatives",
        "Gold negatives that drew a positive rating",
        "n_negatives:negatives n_contested:contested rate",
        "",
    ),
    "agreement": Report(
        "agreement",
        "Agreement of all annotators",
        f"coefficient value se {INTERVAL} n_items:items note",
        "coefficient",
    ),
    "label-agreement": Report(
        "label_agreement",
        "Positive, negative and other specific agreement",
        "label n_pairs:pairs specific_agreement",
        "label",
    ),
    "pairs": Report(
        "pair_agreement",
        "Agreement of each pair of annotators",
        f"{PAIR} observed gwet_ac1:ac1 cohen_kappa:kappa kappa_linear:linear kappa_quadratic:quad",
        "rater_a, rater_b",
    ),
    "pair-intervals": Report(
        "pair_intervals",
        "Pairwise coefficients with their intervals",
        f"{PAIR} coefficient value {INTERVAL}",
        "rater_a, rater_b, coefficient",
    ),
    "prevalence": Report(
        "pair_agreement",
        "Why AC1 and kappa part ways",
        f"{PAIR} gwet_ac1:ac1 cohen_kappa:kappa positive_agreement:pos negative_agreement:neg "
        "prevalence_index:prev bias_index:bias",
        "rater_a, rater_b",
    ),
    "adjudication": Report(
        "adjudication",
        "Ties, and majorities that gold overruled",
        "n_items:items n_unanimous:unanimous n_ties:ties n_overruled:overruled "
        "overruled_rate:rate n_unchosen:unchosen",
        "",
    ),
    "disagreements": Report(
        "disagreements",
        "Items to adjudicate, most divided first",
        "item_id gold majority is_tie:tie votes",
        "top_share, item_no",
    ),
    "review": Report(
        "review_queue",
        "Gold labels most likely to be wrong",
        "item_id gold estimate p_gold_wrong:p_wrong majority is_tie:tie votes",
        "p_gold_wrong desc, item_id",
    ),
    "scores": Report(
        "system_scores",
        "Systems scored on their predictions",
        "system rank coverage:cover accuracy:acc f1 macro_f1:macro bias lift floor_margin:margin "
        "n_off_scale:off",
        "rank, system",
    ),
    "score-intervals": Report(
        "system_intervals",
        "Scores and margins with their intervals",
        f"system metric value {INTERVAL} note",
        "system, metric",
    ),
    "confusion": Report(
        "system_confusion",
        "Each system's confusion matrix",
        "system gold predicted n_items:items",
        "system, gold, predicted",
    ),
    "errors": Report(
        "system_class_scores",
        "Error within each class, beside a constant answer's",
        "system label n_label:items error_rate:error constant_error_rate:constant precision "
        "recall f1",
        "system, label",
    ),
    "compare": Report(
        "system_comparisons",
        "Paired tests between systems",
        "system_a:a system_b:b n_items:items n_only_a:only_a n_only_b:only_b accuracy_gap:gap "
        "p_value:p holm_p_value:holm",
        "system_a, system_b",
    ),
    "association": Report(
        "scorer_association",
        "Whether scorers track gold",
        "scorer n_items:items chi_square:chi2 df chi_square_p:p point_biserial:r "
        "point_biserial_p:p_r",
        "scorer",
    ),
    "selection": Report(
        "selection_effects",
        "False-positive rates on items that systems chose, and elsewhere",
        f"system is_selector:chose rate_inside:inside rate_outside:outside gap {INTERVAL} verdict",
        "gap desc, system",
        "(dimension, slice) in (select (dimension, slice) from selection_effects where "
        "is_selector)",
        then="forecasts",
    ),
    "forecasts": Report(
        "forecast_results",
        "Forecasts about what no system will score",
        "forecast bar until n_systems:systems verdict refuted_by",
        "forecast",
    ),
    "lexicons": Report(
        "lexicon_scores",
        "Lexicons as predictors",
        "lexicon n_texts:texts n_hits:hits precision recall f1 floor_f1:floor",
        "lexicon",
    ),
    "lexicon-hits": Report(
        "lexicon_hits",
        "Terms found in public texts",
        "item_id lexicon term",
        "item_id, lexicon, term",
        "not is_gated",
    ),
    "text": Report(
        "text_coverage",
        "Items with public, gated or no text",
        "n_items:items n_public:public n_gated:gated n_without_text:none n_positives:pos "
        "n_public_positives:public_pos access",
        "",
    ),
    "spans": Report(
        "span_results",
        "Problems with evidence spans",
        "item_id problem cell_format:format text_match:match",
        "problem, item_id",
        "problem is not null",
    ),
    "faults": Report(
        "fault_examples",
        "Rows with a broken key, label or taxonomy",
        "fault file line subject item_id detail",
        "fault, role, subject, source_no, turn",
    ),
    "ledger": Report(
        "row_ledger",
        "What became of every row of each file",
        "file outcome n_rows:rows n_cells:labels",
        "file, outcome != 'used', n_rows desc, outcome",
    ),
    "shortcuts": Report(
        "shortcuts",
        "Rules that predict the label without reading",
        "feature balanced_accuracy chance held_out_f1 floor_f1 p_value:p is_flagged:flag "
        "is_by_design:declared",
        "is_flagged desc, balanced_accuracy - chance desc, feature",
    ),
    "leaks": Report(
        "split_leaks",
        "Items whose text is also in the training split",
        "split field n_items:items n_exact:exact n_near:near exact_share near_share",
        "split, field nulls first",
    ),
    "words": Report(
        "label_words",
        "Words most tied to the label",
        "word label n_texts:texts rate base_rate:base p_value:p is_significant:significant",
        "z desc, word",
        POSITIVE,
    ),
    "duplicates": Report(
        "near_duplicates",
        "Items that repeat each other's text",
        "item_a item_b kind similarity:overlap has_conflict:conflict crosses_splits:leak "
        "is_by_design:meant",
        "is_by_design, is_contrast, crosses_splits desc, has_conflict desc, similarity desc, "
        "item_a, item_b",
    ),
    "licence": Report(
        "licences",
        "What each place says about the licence",
        "scope place stated spdx checked",
        "scope, place",
        then="licence-scopes",
    ),
    "licence-scopes": Report(
        "licence_scopes", "Whether those statements agree", "scope status statements", "scope"
    ),
}
