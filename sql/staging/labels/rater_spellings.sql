-- How is each rater's id spelt? Ids that differ only in case, spacing or a closing ".0" are one.
-- Row: one spelling of one annotator or system.
-- Build: scratch
-- .rater: the commonest spelling of that id
with spelt as (
    select
        role, rater as written,
        first_value(stripped(rater)) over (
            partition by role, label_key(rater) order by count(*) desc, length(rater) asc, rater asc
        ) as usual
    from label_cells
    where rater != ''
    group by role, rater
)

select
    role, written, usual as rater,
    cast(dense_rank() over (order by role, usual) as integer) as rater_no
from spelt
