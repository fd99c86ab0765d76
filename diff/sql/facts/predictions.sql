-- What did each system answer? On a continuous task it is the number, however that is written.
with answers as not materialized (
    -- The blank column stands in where a release has no predictions, and so no label column.
    unpivot (select *, cast(null as varchar) as _blank from matched_predictions)
    on columns(* exclude (item_id, system, source_no))
    into name label_column value answer
),

written_numbers as (
    select source_no, label_column, answer, number_form(answer) as form, as_number(answer) as number
    from answers
    where
        label_column in (
            select t.task from tasks as t
            where t.is_continuous
        )
        -- A task's column may have another name.
        or (select bool_and(t.is_continuous) from tasks as t)
    group by source_no, label_column, answer
),

marks as (
    select source_no, label_column, column_mark(form, number) as mark
    from written_numbers
    where number is not null
    group by source_no, label_column
),

numbers as (
    select
        w.source_no, w.label_column, w.answer,
        if(coalesce(s.decimal_mark, m.mark) = ',', number_in(w.answer, ','), w.number) as number
    from written_numbers as w
    inner join marks as m using (source_no, label_column)
    inner join sources as s on w.source_no = s.source_no
)

select
    a.item_id,
    concat_ws(' ', a.item_id, a.label_column, a.system) as subject,
    coalesce(regexp_replace(cast(n.number as varchar), '\.0$', ''), a.answer) as value
from answers as a
left join numbers as n using (source_no, label_column, answer)
where a.answer != ''
