-- Which slice of each dimension is each cell in?
-- Row: one cell in one dimension. Values that differ in case take their commonest spelling.
-- Build: table
with all_cells as (
    select cell_no, cell_key, n_items from cells
    union all
    -- Annotated items that the item file lacks have no slice values.
    select distinct 0 as cell_no, '' as cell_key, 0 as n_items
    from orphan_items
),

cell_values as (
    select
        c.cell_no,
        c.n_items,
        d.first_column as column_no,
        stripped(split_part(c.cell_key, chr(31), d.first_column)) as written
    from all_cells as c
    cross join dimensions as d
    where d.first_column is not null and d.second_column is null
),

spellings_by_use as (
    select
        column_no,
        written,
        sum(n_items) as n_items
    from cell_values
    group by column_no, written
),

usual_spellings as (
    select
        column_no,
        written,
        first_value(written) over (
            partition by column_no, label_key(written) order by n_items desc, written asc
        ) as usual
    from spellings_by_use
),

named_values as (
    select
        v.cell_no,
        v.column_no,
        coalesce(nullif(u.usual, ''), '(missing)') as slice
    from cell_values as v
    inner join usual_spellings as u on v.column_no = u.column_no and v.written = u.written
)

select
    c.cell_no,
    c.n_items,
    d.dimension_no,
    d.dimension,
    coalesce(nullif(concat_ws('*', v1.slice, v2.slice, v3.slice), ''), 'all') as slice
from all_cells as c
cross join dimensions as d
left join named_values as v1 on c.cell_no = v1.cell_no and d.first_column = v1.column_no
left join named_values as v2 on c.cell_no = v2.cell_no and d.second_column = v2.column_no
left join named_values as v3 on c.cell_no = v3.cell_no and d.third_column = v3.column_no
