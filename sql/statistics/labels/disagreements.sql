-- Which items need adjudicating?
-- Row: one item whose ratings differ from each other or from gold.
-- .gold: the label that the gold file gives
-- .top_share: the leading label's share of the ratings
-- .gold_share: the gold label's share of the ratings
with tallies as (
    select
        v.task_no, v.pattern_no,
        array_to_string(list_sort(list(concat(l.label, ':', v.n_votes))), ' ') as votes
    from pattern_votes as v
    inner join task_labels as l using (task_no, label_no)
    group by v.task_no, v.pattern_no
)

select
    t.task, k.item_id,
    g.label as gold,
    l.label as majority,
    m.majority_no is null as is_tie,
    y.votes, v.n_ratings,
    ratio(m.n_top_votes, v.n_ratings) as top_share,
    case when v.gold_no is not null then ratio(coalesce(c.n_votes, 0), v.n_ratings) end
        as gold_share,
    v.item_no
from item_votes as v
inner join tasks as t using (task_no)
inner join vote_patterns as m on v.task_no = m.task_no and v.pattern_no = m.pattern_no
inner join tallies as y on v.task_no = y.task_no and v.pattern_no = y.pattern_no
inner join item_keys as k using (item_no)
left join task_labels as g on v.task_no = g.task_no and v.gold_no = g.label_no
left join task_labels as l on v.task_no = l.task_no and m.majority_no = l.label_no
left join pattern_votes as c
    on v.task_no = c.task_no and v.pattern_no = c.pattern_no and v.gold_no = c.label_no
where m.n_top_votes < v.n_ratings or m.majority_no != v.gold_no
