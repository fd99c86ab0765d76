-- How many items of each gold class have text?
-- Row: the public or the gated texts of one label in one slice.
with by_combination as (
    select g.task_no, g.combination_no, g.gold_no, x.is_gated, count(*) as n_texts
    from item_texts as x
    inner join item_gold as g using (item_no)
    group by g.task_no, g.combination_no, g.gold_no, x.is_gated
)

select
    l.task, s.dimension, s.slice, l.label, c.is_gated,
    cast(sum(c.n_texts) as bigint) as n_texts
from by_combination as c
inner join combination_slices as s using (combination_no)
inner join task_labels as l on c.task_no = l.task_no and c.gold_no = l.label_no
group by l.task, s.dimension, s.slice, l.label, c.is_gated
