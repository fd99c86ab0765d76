-- Which gold labels differ, or have gone off the scale?
select
    o.item_id,
    concat(o.item_id, ' ', o.task) as subject,
    o.label as before,
    coalesce(n.label, s.label) as after
from old.matched_gold_labels as o
left join new.matched_gold_labels as n on o.task = n.task and o.item_id = n.item_id
left join _stray_labels as s on o.task = s.task and o.item_id = s.item_id and s.role = 'gold'
where case
    when n.label is null then s.label is not null
    when o.label != n.label then label_key(o.label) != label_key(n.label)
end
