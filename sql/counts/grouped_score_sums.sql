-- How alike are a system's outcomes on items of one group?
-- Row: one metric of one system in one slice that has groups. See design_effects for the columns.
-- Build: scratch
with by_group as (
    select
        p.task_no, s.slice_no, p.rater_no, i.text_group,
        if(p.gold_no = l.label_no, 4, 0) + if(p.label_no = l.label_no, 2, 0)
        + if(p.is_right, 1, 0) as outcome_no,
        count(*) as n_items
    from scored_predictions as p
    inner join grouped_items as i using (item_no)
    inner join combination_slices as s using (combination_no)
    inner join tasks as t using (task_no)
    left join task_labels as l on t.task_no = l.task_no and t.positive = l.label
    group by all
),

pairs as (
    select
        a.task_no, a.slice_no, a.rater_no,
        a.outcome_no as outcome_a,
        b.outcome_no as outcome_b,
        sum(a.n_items * (b.n_items - if(a.outcome_no = b.outcome_no, 1, 0))) as n_pairs
    from by_group as a
    inner join by_group as b using (task_no, slice_no, rater_no, text_group)
    group by all
),

gaps as (
    select
        t.task_no, s.slice_no, r.rater_no, o.system, o.metric, o.outcome_no, o.n_items,
        o.is_counted,
        o.slope - sum(o.n_items * o.slope) over whole / sum(o.n_items) over whole as gap
    from outcome_slopes as o
    inner join tasks as t using (task)
    inner join slices as s using (dimension, slice)
    inner join raters as r on o.system = r.rater and r.is_system
    window whole as (partition by t.task_no, s.slice_no, r.rater_no, o.metric)
),

within_groups as (
    select
        p.task_no, p.slice_no, p.rater_no, a.metric,
        sum(p.n_pairs * a.is_counted * b.is_counted) as n_pairs,
        sum(p.n_pairs * a.gap * b.gap) as products
    from pairs as p
    inner join gaps as a
        on
            p.task_no = a.task_no and p.slice_no = a.slice_no and p.rater_no = a.rater_no
            and p.outcome_a = a.outcome_no
    inner join gaps as b
        on
            p.task_no = b.task_no and p.slice_no = b.slice_no and p.rater_no = b.rater_no
            and p.outcome_b = b.outcome_no and a.metric = b.metric
    group by all
)

select
    g.task_no, g.slice_no,
    g.metric as quantity,
    g.system as subject,
    sum(g.n_items * g.is_counted) as n_items,
    max(w.n_pairs) as n_pairs,
    sum(g.n_items * g.gap * g.gap) as squares,
    max(w.products) as products
from gaps as g
inner join within_groups as w using (task_no, slice_no, rater_no, metric)
group by g.task_no, g.slice_no, g.metric, g.system
