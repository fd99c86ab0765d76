-- Which items have moved to another slice?
select
    o.item_id, concat(o.item_id, ' ', o.dimension) as subject, o.slice as before, n.slice as after
from old.matched_item_slices as o
inner join new.matched_item_slices as n on o.item_id = n.item_id and o.dimension = n.dimension
inner join new.dimensions as d on n.dimension = d.dimension
where
    if(o.slice = n.slice, false, label_key(o.slice) != label_key(n.slice))
    and d.dimension_no > 0 and d.second_column is null
    and o.item_id in (select i.item_id from old.matched_item_rows as i)
    and n.item_id in (select i.item_id from new.matched_item_rows as i)
