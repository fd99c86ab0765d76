-- What did each system answer?
with answers as (
    -- The blank column stands in where a release has no predictions, and so no label column.
    unpivot (select *, cast(null as varchar) as _blank from predictions)
    on columns(* exclude (item_id, system, source_no))
    into name label_column value answer
)

select item_id, concat_ws(' ', item_id, label_column, system) as subject, answer as value
from answers
where answer != ''
