-- Which items are spelt one way in the old version, and another in the new?
-- Row: one such item. An id that both versions have is matched first, so items that are spelt alike
-- stay apart. If several are still left on a side, they are paired in the order of their files.
with unmatched as (
    select 'old' as side, o.item_id, o.item_no
    from _old_items as o
    anti join _new_items as n on o.item_id = n.item_id
    union all
    select 'new' as side, n.item_id, n.item_no
    from _new_items as n
    anti join _old_items as o on n.item_id = o.item_id
),

keyed as (
    select side, item_id, parts_key(item_id, '|') as item_key, min(item_no) as item_no
    from unmatched
    group by side, item_id
),

turns as (
    select *, row_number() over (partition by side, item_key order by item_no, item_id) as turn
    from keyed
)

select o.item_id as before, n.item_id as after
from turns as o
inner join turns as n on o.item_key = n.item_key and o.turn = n.turn
where o.side = 'old' and n.side = 'new'
