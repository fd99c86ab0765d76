-- Who gave labels?
-- Row: one annotator or system, numbered in order of name. Number 0 is gold, or nobody known.
-- .rater: the annotator's id or the system's name
-- .is_system: whether it is a system
with named as (
    select distinct
        rater,
        source_no >= 2 as is_system
    from cell_tallies
    where rater != ''
)

select
    cast(row_number() over (order by is_system, rater) as integer) as rater_no,
    rater,
    is_system
from named
