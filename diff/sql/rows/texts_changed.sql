-- Which items' text, public or gated, differs? The text itself is never shown.
with old_texts as (
    select item_id, min(hash(text)) as fingerprint from old.matched_item_rows
    group by item_id
),

new_texts as (
    select item_id, min(hash(text)) as fingerprint from new.matched_item_rows
    group by item_id
)

select o.item_id, o.item_id as subject, null as before, null as after
from old_texts as o
inner join new_texts as n on o.item_id = n.item_id
where o.fingerprint != n.fingerprint
union
select o.item_id, o.item_id as subject, null as before, null as after
from old.matched_gated_texts as o
inner join new.matched_gated_texts as n on o.item_id = n.item_id
where o.text != n.text
