-- How many rated items of each profile does each slice have?
-- Row: one profile in one slice.
-- Build: table
select
    g.task_no,
    s.slice_no,
    g.profile_no,
    g.n_ratings,
    cast(sum(g.n_items) as bigint) as n_items
from item_groups as g
inner join cell_slices as s on g.cell_no = s.cell_no
where g.n_ratings > 0
group by g.task_no, s.slice_no, g.profile_no, g.n_ratings
