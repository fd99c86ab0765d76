-- On an ordered scale, how small an error does the best constant answer make?
-- Row: one task with declared labels, in one slice. Ordinal labels count by their place.
-- .median_label: the lower median of gold, which is the constant with the least absolute error
-- .mean_absolute_error: that constant's error
-- .rmse: the root mean squared error of always answering with gold's mean
with points as (
    select
        g.*, l.scale_value as x,
        sum(g.n_items) over whole as n_all,
        sum(g.n_items * l.scale_value) over whole / n_all as mean_x,
        sum(g.n_items) over (whole order by l.scale_value) as n_so_far
    from gold_counts as g
    inner join tasks as t using (task)
    inner join task_labels as l on g.task = l.task and g.label = l.label
    where t.scale != 'nominal'
    window whole as (partition by g.task, g.dimension, g.slice)
),

centred as (
    select
        *,
        min(x) filter (where 2 * n_so_far >= n_all) over (partition by task, dimension, slice)
            as median_x
    from points
)

select
    task, dimension, slice,
    cast(max(n_all) as bigint) as n_items,
    max(label) filter (where x = median_x) as median_label,
    mean_by(abs(x - median_x), centred.n_items) as mean_absolute_error,
    sqrt(mean_by(power(x - mean_x, 2), centred.n_items)) as rmse
from centred
group by task, dimension, slice
