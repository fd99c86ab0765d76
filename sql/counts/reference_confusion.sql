-- What did gold and the peers say where each annotator gave each label?
-- Row: one annotator, reference and two labels that occur together, in the whole release.
-- .reference_label_no: the number of the reference's label
-- .n_items: items; the peers count with their share of the other ratings
with given as (
    select g.task_no, g.rater_no, g.label_no, g.gold_no, g.pattern_no, sum(g.n_ratings) as n_given
    from rating_groups as g
    inner join tasks as t using (task_no)
    where
        g.rater_no != nobody() and t.is_primary
        and (t.scale = 'nominal' or t.positive is not null)
    group by g.task_no, g.rater_no, g.label_no, g.gold_no, g.pattern_no
)

select
    g.task_no, g.rater_no, 'peers' as reference, g.label_no, v.label_no as reference_label_no,
    sum(
        g.n_given
        * ratio(v.n_votes - case when g.label_no = v.label_no then 1 else 0 end, v.n_ratings - 1)
    ) as n_items
from given as g
inner join pattern_votes as v using (task_no, pattern_no)
where v.n_ratings > 1
group by g.task_no, g.rater_no, g.label_no, v.label_no
union all
select
    task_no, rater_no, 'gold' as reference, label_no, gold_no as reference_label_no,
    cast(sum(n_given) as double) as n_items
from given
where gold_no is not null
group by task_no, rater_no, label_no, gold_no
