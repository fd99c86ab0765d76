-- How many rated items of each vote pattern does each slice have?
-- Row: one vote pattern in one slice.
-- Build: scratch
select
    g.task_no, s.slice_no, g.pattern_no, g.n_ratings,
    cast(sum(g.n_items) as bigint) as n_items
from item_groups as g
inner join combination_slices as s using (combination_no)
where g.n_ratings > 0
group by g.task_no, s.slice_no, g.pattern_no, g.n_ratings
