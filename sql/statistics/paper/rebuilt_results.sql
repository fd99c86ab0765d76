-- Can each printed row come from a confusion matrix on the release's own class counts?
-- Row: one printed row.
-- Formula: an exact search over whole-number matrices, within each cell's rounding interval.
-- Null: the matrix and the metrics that it implies, unless exactly one fits.
select
    r.system, r.source, r.task, r.dimension, r.slice, b.status, b.n_solutions, b.tp, b.fp, b.fn,
    b.tn,
    b.tp + b.fp + b.fn + b.tn as n_items,
    ratio(b.tp + b.tn, b.tp + b.fp + b.fn + b.tn) as accuracy,
    ratio(b.tp, b.tp + b.fp) as precision,
    ratio(b.tp, b.tp + b.fn) as recall,
    f1_score(b.tp, b.fp, b.fn) as f1,
    list_avg([f1, f1_score(b.tn, b.fn, b.fp)]) as macro_f1,
    ratio(b.fp - b.fn, b.tp + b.fp + b.fn + b.tn) as bias,
    ratio(b.tp + b.fn, b.tp + b.fp + b.fn + b.tn) as base_rate,
    ratio(precision, base_rate) as lift,
    guesser_f1(base_rate, base_rate + bias) as rate_matched_f1,
    b.doubt, b.note, r.result_no
from printed_rows as r
inner join rebuilds as b using (result_no)
