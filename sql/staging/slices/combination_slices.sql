-- Which slice of each dimension is each combination of slice values in?
-- Row: one combination in one slice. Values that differ in case take their commonest spelling.
-- Build: stored
-- Needs: rows
with combinations as (
    select combination_no, slice_values, count(*) as n_items
    from item_index
    group by combination_no, slice_values
    union all
    select distinct no_combination() as combination_no, '' as slice_values, 0 as n_items
    from unmatched_rows
    where item_no < 0
),

written_values as (
    select
        c.combination_no, c.n_items, d.first_column as column_no,
        split_part(c.slice_values, chr(31), d.first_column) as written
    from combinations as c
    cross join dimensions as d
    where d.first_column is not null and d.second_column is null
),

usual_spellings as (
    select
        column_no, written,
        first_value(stripped(written)) over (
            partition by column_no, label_key(written) order by sum(n_items) desc, written asc
        ) as usual
    from written_values
    group by column_no, written
),

named_values as not materialized (
    select v.combination_no, v.n_items, v.column_no, if(u.usual = '', '(missing)', u.usual) as slice
    from written_values as v
    inner join usual_spellings as u using (column_no, written)
),

memberships as (
    select combination_no, n_items, 0 as dimension_no, 'all' as slice
    from combinations
    union all
    select v.combination_no, v.n_items, d.dimension_no, v.slice
    from named_values as v
    inner join dimensions as d on v.column_no = d.first_column and d.second_column is null
    union all
    select
        a.combination_no, a.n_items, d.dimension_no,
        concat_ws('*', a.slice, b.slice, c.slice) as slice
    from dimensions as d
    inner join named_values as a on d.first_column = a.column_no
    inner join named_values as b
        on a.combination_no = b.combination_no and d.second_column = b.column_no
    left join named_values as c
        on a.combination_no = c.combination_no and d.third_column = c.column_no
),

numbered_slices as (
    select dimension_no, slice, row_number() over (order by dimension_no, slice) as slice_no
    from memberships
    group by dimension_no, slice
)

select m.combination_no, cast(s.slice_no as integer) as slice_no, d.dimension, m.slice, m.n_items
from memberships as m
inner join numbered_slices as s using (dimension_no, slice)
inner join dimensions as d using (dimension_no)
