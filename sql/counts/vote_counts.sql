-- How did the votes on items fall, beside the gold file's label?
-- Row: the items of one slice that are alike in these ways.
-- .gold: the label that the gold file gives
-- .is_unanimous: whether all ratings agree
-- .is_gold_chosen: whether any annotator gave the gold label
-- .has_positive_vote: whether any annotator gave the positive label
with by_combination as (
    select
        t.task, g.task_no, g.combination_no, g.gold_no, g.n_ratings,
        m.majority_no is null and g.n_ratings > 0 as is_tie,
        coalesce(m.majority_no != g.gold_no, false) as is_overruled,
        coalesce(m.n_top_votes = g.n_ratings, false) as is_unanimous,
        chosen.n_votes is not null as is_gold_chosen,
        yes.n_votes is not null as has_positive_vote,
        sum(g.n_items) as n_items
    from item_groups as g
    inner join tasks as t using (task_no)
    left join task_labels as p on t.task_no = p.task_no and t.positive = p.label
    left join vote_patterns as m on g.task_no = m.task_no and g.pattern_no = m.pattern_no
    left join pattern_votes as chosen
        on
            g.task_no = chosen.task_no and g.pattern_no = chosen.pattern_no
            and g.gold_no = chosen.label_no
    left join pattern_votes as yes
        on g.task_no = yes.task_no and g.pattern_no = yes.pattern_no and p.label_no = yes.label_no
    group by all
)

select
    c.task, s.dimension, s.slice,
    l.label as gold,
    c.n_ratings, c.is_tie, c.is_overruled, c.is_unanimous, c.is_gold_chosen, c.has_positive_vote,
    cast(sum(c.n_items) as bigint) as n_items
from by_combination as c
inner join combination_slices as s using (combination_no)
left join task_labels as l on c.task_no = l.task_no and c.gold_no = l.label_no
group by all
