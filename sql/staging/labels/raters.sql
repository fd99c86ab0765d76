-- Who gave labels?
-- Row: one annotator or system, numbered from 1 in order of name.
-- Build: stored
select
    cast(row_number() over (order by role, rater) as integer) as rater_no,
    rater,
    role = 'predictions' as is_system
from label_cells
where rater != ''
group by role, rater
