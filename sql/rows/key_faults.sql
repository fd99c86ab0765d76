-- Which rows have a broken key or reference?
-- Row: one fault on one row.
with shared_columns as (
    select column_name from shared_cells
    group by column_name
    -- An undeclared column that mostly differs is another quantity under the same name.
    having bool_or(is_declared) or avg(case when is_same then 1 else 0 end) >= 0.9
),

unrated as (
    select v.item_no, t.task
    from item_votes as v
    inner join tasks as t on v.task_no = t.task_no
    inner join task_sizes as z on v.task_no = z.task_no
    where v.n_ratings = 0 and t.is_primary and z.n_ratings > 0
)

select
    'missing_key' as fault,
    0 as source_no,
    'item' as subject,
    item_no as row_no,
    item_id,
    '' as detail
from item_rows
where item_id is null
union all
select distinct
    'missing_key' as fault, source_no,
    case when item_id is null then 'item' when source_no = 1 then 'annotator' else 'system' end
        as subject,
    row_no, item_id, '' as detail
from label_cells
where source_no > 0 and (item_id is null or rater is null)
union all
select
    'repeated_item' as fault,
    0 as source_no,
    'item' as subject,
    item_no as row_no,
    item_id,
    '' as detail
from repeated_items
union all
select distinct
    'repeated_rating' as fault,
    p.source_no,
    'item' as subject,
    p.row_no,
    k.item_id,
    r.rater as detail
from repeated_ratings as p
inner join item_keys as k on p.item_no = k.item_no
inner join raters as r on p.rater_no = r.rater_no
union all
select 'unknown_item' as fault, source_no, 'item' as subject, row_no, item_id, '' as detail
from orphan_rows
union all
select
    'unrated_item' as fault,
    0 as source_no,
    u.task as subject,
    u.item_no as row_no,
    k.item_id,
    '' as detail
from unrated as u
inner join item_keys as k on u.item_no = k.item_no
union all
select
    'column_conflict' as fault,
    1 as source_no,
    c.column_name as subject,
    c.row_no,
    c.item_id,
    '' as detail
from shared_cells as c
inner join shared_columns as s on c.column_name = s.column_name
where not c.is_same
