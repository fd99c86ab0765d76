-- Which rows have a broken key or reference?
-- Row: one fault on one row.
with shared_columns as (
    select column_name from shared_cells
    group by column_name
    -- An undeclared column that mostly differs is another quantity under the same name.
    having bool_or(is_declared) or avg(case when is_same then 1 else 0 end) >= 0.9
),

respelt_raters as (
    select role, written, if(role = 'predictions', 'system', 'annotator') as subject
    from rater_spellings
    qualify written != rater and count(*) over (partition by rater_no) > 1
),

found (fault, source_no, subject, row_no, item_id, detail) as (
    select 'missing_key', source_no, 'item', item_no, item_id, ''
    from item_rows
    where item_id is null
    union all
    select distinct
        'missing_key', source_no,
        if(item_id is null, 'item', if(role = 'predictions', 'system', 'annotator')),
        row_no, item_id, ''
    from label_cells
    where role != 'gold' and (item_id is null or rater is null)
    union all
    select fault, source_no, 'item', item_no, item_id, ''
    from alike_items
    where fault != 'respelt_id'
    union all
    select distinct 'respelt_id', c.source_no, r.subject, c.row_no, c.item_id, c.rater
    from label_cells as c
    inner join respelt_raters as r on c.role = r.role and c.rater = r.written
    union all
    select 'ruined_id', source_no, 'item', item_no, item_id, ''
    from item_rows
    where is_exponent(item_id)
    union all
    select 'ruined_id', source_no, 'item', row_no, item_id, ''
    from unmatched_rows
    where is_exponent(item_id) and not is_known
    union all
    select distinct 'ruined_id', c.source_no, 'annotator', c.row_no, c.item_id, c.rater
    from label_cells as c
    semi join raters as r on c.rater = r.rater and is_exponent(r.rater) and not r.is_system
    union all
    select distinct 'repeated_rating', p.source_no, 'item', p.row_no, k.item_id, r.rater
    from repeated_ratings as p
    inner join item_keys as k using (item_no)
    inner join raters as r using (rater_no)
    union all
    select if(is_known, 'respelt_id', 'unknown_item'), source_no, 'item', row_no, item_id, ''
    from unmatched_rows
    union all
    select 'unrated_item', i.source_no, t.task, i.item_no, i.item_id, ''
    from item_votes as v
    inner join tasks as t using (task_no)
    inner join item_rows as i using (item_no)
    semi join item_groups as g on v.task_no = g.task_no and g.n_ratings > 0
    where v.n_ratings = 0 and t.is_primary
    union all
    select 'column_conflict', c.source_no, c.column_name, c.row_no, c.item_id, ''
    from shared_cells as c
    inner join shared_columns using (column_name)
    where not c.is_same
)

select * from found
