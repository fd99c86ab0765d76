-- Which items does this version name, and under which other spellings?
-- Row: one id as it is written. item_id is the item's own, and differs only for another spelling.
with unmatched as (
    select distinct item_id
    from faulty_items
    where subject = 'item' and fault in ('respelt_id', 'unknown_item')
),

own_ids as (
    select item_id, item_no from item_rows
    where item_id is not null and item_id not in (select u.item_id from unmatched as u)
    union all
    select item_id, null as item_no from orphan_items
),

alike as (
    select label_key(item_id) as item_key, min(item_id) as item_id
    from own_ids
    where exists (select 1 from unmatched)
    group by item_key
    having min(own_ids.item_id) = max(own_ids.item_id)
)

select item_id as written, item_id, item_no from own_ids
union all
select u.item_id as written, coalesce(a.item_id, u.item_id) as item_id, null as item_no
from unmatched as u
anti join orphan_items as o on u.item_id = o.item_id
left join alike as a on label_key(u.item_id) = a.item_key
