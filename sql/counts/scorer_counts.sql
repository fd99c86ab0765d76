-- What did each off-the-shelf scorer say about each gold class?
-- Row: one output and gold label in one slice. A scorer with over 20 outputs has one row a label.
-- Needs: rows
-- .output: the scorer's answer; NULL if it has too many to tabulate
-- .mean_output: the mean of the outputs; NULL unless all are numbers
-- .output_variance: their variance, with divisor n
with first_outputs as (
    select o.scorer, i.item_no, stripped(arg_min(o.output, o.rowid)) as written
    from scorer_outputs as o
    inner join item_index as i using (item_id)
    where stripped(o.output) != ''
    group by o.scorer, i.item_no
),

outputs as (
    select
        *, label_key(written) as output, number_form(written) as form,
        as_number(written) as plain_number
    from first_outputs
),

kinds as (
    select
        scorer,
        count(distinct output) <= 20 as is_categorical,
        count(plain_number) = count(*) as is_numeric,
        coalesce(column_mark(form, plain_number), '.') as mark
    from outputs
    group by scorer
)

select
    t.task, s.dimension, s.slice, o.scorer,
    l.label as gold,
    case when k.is_categorical then o.output end as output,
    count(*) as n_items,
    avg(case when k.is_numeric then number_in(o.written, k.mark) end) as mean_output,
    var_pop(case when k.is_numeric then number_in(o.written, k.mark) end) as output_variance
from outputs as o
inner join kinds as k using (scorer)
inner join item_gold as g using (item_no)
inner join tasks as t using (task_no)
inner join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
inner join combination_slices as s using (combination_no)
where t.is_primary
group by all
