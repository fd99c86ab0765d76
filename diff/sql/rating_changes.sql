-- Which ratings differ? Those without an annotator can only be added or removed.
with signed_ratings as (
    select task, item_id, annotator, label, -1 as side from old.matched_ratings
    union all
    select task, item_id, annotator, label, 1 as side from new.matched_ratings
),

differing as (
    select task, item_id, annotator, label, sum(side) as surplus
    from signed_ratings
    group by task, item_id, annotator, label
    having sum(side) != 0
),

-- A label that is only spelt another way has not changed.
unmatched as (
    select d.task, d.item_id, d.annotator, min(d.label) as label, sum(d.surplus) as surplus
    from differing as d
    group by d.task, d.item_id, d.annotator, label_key(d.label)
    having sum(d.surplus) != 0
),

paired as (
    select
        task, item_id, annotator,
        concat_ws(' ', item_id, task, annotator) as subject,
        max(label) filter (where surplus < 0) as before,
        max(label) filter (where surplus > 0) as after,
        cast(max(abs(surplus)) as bigint) as n_ratings
    from unmatched
    group by task, item_id, annotator, if(annotator is null, label, null)
)

select
    p.item_id, p.subject, p.before,
    coalesce(p.after, s.label) as after,
    p.after is null as is_lost,
    unnest(range(p.n_ratings)) as copy_no
from paired as p
left join _stray_labels as s
    on p.task = s.task and p.item_id = s.item_id and s.role = 'annotations'
