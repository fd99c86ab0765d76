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
        split_part(c.cell_key, chr(31), d.first_column) as written
    from all_cells as c
    cross join dimensions as d
    where d.first_column is not null and d.second_column is null
),

usual_spellings as (
    select
        column_no,
        written,
        first_value(stripped(written)) over (
            partition by column_no, label_key(written) order by sum(n_items) desc, written asc
        ) as usual
    from cell_values
    group by column_no, written
),

named_values as not materialized (
    select
        v.cell_no,
        v.n_items,
        v.column_no,
        if(u.usual = '', '(missing)', u.usual) as slice
    from cell_values as v
    inner join usual_spellings as u on v.column_no = u.column_no and v.written = u.written
)

select cell_no, n_items, 0 as dimension_no, 'all' as slice
from all_cells
union all
select v.cell_no, v.n_items, d.dimension_no, v.slice
from named_values as v
inner join dimensions as d on v.column_no = d.first_column
where d.second_column is null
union all
select v1.cell_no, v1.n_items, d.dimension_no, concat_ws('*', v1.slice, v2.slice, v3.slice) as slice
from dimensions as d
inner join named_values as v1 on d.first_column = v1.column_no
inner join named_values as v2 on v1.cell_no = v2.cell_no and d.second_column = v2.column_no
left join named_values as v3 on v1.cell_no = v3.cell_no and d.third_column = v3.column_no
