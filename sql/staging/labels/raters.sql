-- Who gave labels?
-- Row: one annotator or system, numbered from 1 in order of name.
-- Build: stored
select distinct rater_no, rater, role = 'predictions' as is_system
from rater_spellings
order by rater_no
