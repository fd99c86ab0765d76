-- On how many items is only one of two systems right?
-- Row: one pair of systems in one slice, over the items that both answered.
with by_combination as (
    select
        a.task_no, a.combination_no,
        a.rater_no as rater_a,
        b.rater_no as rater_b,
        count(*) as n_items,
        count(*) filter (where a.is_right and not b.is_right) as n_only_a,
        count(*) filter (where b.is_right and not a.is_right) as n_only_b
    from scored_predictions as a
    inner join scored_predictions as b
        on a.task_no = b.task_no and a.item_no = b.item_no and a.rater_no < b.rater_no
    group by a.task_no, a.combination_no, a.rater_no, b.rater_no
)

select
    t.task, s.dimension, s.slice,
    a.rater as system_a,
    b.rater as system_b,
    cast(sum(c.n_items) as bigint) as n_items,
    cast(sum(c.n_only_a) as bigint) as n_only_a,
    cast(sum(c.n_only_b) as bigint) as n_only_b
from by_combination as c
inner join tasks as t using (task_no)
inner join combination_slices as s using (combination_no)
inner join raters as a on c.rater_a = a.rater_no
inner join raters as b on c.rater_b = b.rater_no
group by t.task, s.dimension, s.slice, a.rater, b.rater
