-- What did the reference say on each rating that has an order or a confidence?
-- Row: one such rating. The reference is gold if the task has it, else the other annotators.
-- Build: scratch
with extras as (
    select row_no, order_key, confidence
    from annotation_rows
    where order_key is not null or confidence is not null
)

select
    a.task_no, a.item_no, a.combination_no, a.rater_no, a.row_no, e.order_key, e.confidence,
    case when a.label_no = p.label_no then 1 when p.label_no is not null then 0 end as is_positive,
    reference_answer(t.has_gold, v.gold_no, v.n_ratings, same.n_votes, a.label_no, a.label_no)
        as agreement,
    reference_answer(t.has_gold, v.gold_no, v.n_ratings, yes.n_votes, a.label_no, p.label_no)
        as reference_positive,
    reference_answer(false, v.gold_no, v.n_ratings, yes.n_votes, a.label_no, p.label_no)
        as peers_positive
from answers as a
inner join extras as e using (row_no)
inner join tasks as t using (task_no)
inner join item_votes as v on a.task_no = v.task_no and a.item_no = v.item_no
left join task_labels as p on t.task_no = p.task_no and t.positive = p.label
left join pattern_votes as same
    on v.task_no = same.task_no and v.pattern_no = same.pattern_no and a.label_no = same.label_no
left join pattern_votes as yes
    on v.task_no = yes.task_no and v.pattern_no = yes.pattern_no and p.label_no = yes.label_no
where a.role = 'annotations' and t.is_primary and not t.is_continuous
