-- How does each system do on each class?
-- Row: one system and label in one slice, over the items that the system answered.
-- Null: a score with nothing to divide by.
-- .n_label: items with this gold label
-- .error_rate: the share of those that the system got wrong
-- .constant_error_rate: that share for always giving the whole release's commonest label
with margins as (
    select
        task, dimension, slice, system, gold as label, n_items as n_gold, 0 as n_predicted,
        if(gold = predicted, n_items, 0) as n_right
    from system_confusion
    union all
    select
        task, dimension, slice, system,
        predicted as label,
        0 as n_gold,
        n_items as n_predicted,
        0 as n_right
    from system_confusion
    where predicted is not null
),

tallied as (
    select
        task, dimension, slice, system, label,
        cast(sum(n_gold) as bigint) as n_label,
        cast(sum(n_right) as bigint) as tp,
        cast(sum(n_predicted - n_right) as bigint) as fp,
        cast(sum(n_gold - n_right) as bigint) as fn
    from margins
    group by task, dimension, slice, system, label
),

commonest as (
    select g.task, arg_max(g.label, g.n_items * l.n_labels - l.label_no) as label
    from gold_counts as g
    inner join task_labels as l using (task, label)
    where g.dimension = 'all'
    group by g.task
)

select
    t.*,
    ratio(t.tp, t.tp + t.fp) as precision,
    ratio(t.tp, t.n_label) as recall,
    f1_score(t.tp, t.fp, t.fn) as f1,
    ratio(t.fn, t.n_label) as error_rate,
    case when t.n_label > 0 then if(t.label = c.label, 0e0, 1e0) end as constant_error_rate
from tallied as t
inner join commonest as c using (task)
