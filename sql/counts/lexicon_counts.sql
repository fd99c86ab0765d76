-- How many texts of each gold class does each lexicon fire on?
-- Row: one lexicon and gold label in one slice. '(any)' is all lexicons combined.
with fired as (
    select distinct item_no, lexicon from term_hits
    union all
    select distinct item_no, '(any)' as lexicon from term_hits
),

by_combination as (
    select g.task_no, g.combination_no, g.gold_no, f.lexicon, count(*) as n_hits
    from fired as f
    inner join item_gold as g using (item_no)
    group by g.task_no, g.combination_no, g.gold_no, f.lexicon
)

select
    l.task, s.dimension, s.slice, c.lexicon, l.label,
    cast(sum(c.n_hits) as bigint) as n_hits
from by_combination as c
inner join combination_slices as s using (combination_no)
inner join task_labels as l on c.task_no = l.task_no and c.gold_no = l.label_no
group by l.task, s.dimension, s.slice, c.lexicon, l.label
