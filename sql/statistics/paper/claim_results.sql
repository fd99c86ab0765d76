-- Does the release give the numbers that its paper prints?
-- Row: one claim.
-- Formula: a match lies in the printed number's closed rounding interval, or within its tolerance
-- or bound, with 1e-12 of slack.
-- Null: computed, if the claim cannot be checked; the note says why.
-- .status: match, mismatch or unverifiable
-- .column_name: the column that the claim reads, and so what it counts
select
    claim, source, about, printed, computed,
    case
        when computed is null then 'unverifiable'
        when
            computed < low + if(is_strict, 1e-12, -1e-12)
            or computed > high - if(is_strict, 1e-12, -1e-12)
            or is_strict and computed in (low, high)
            then 'mismatch'
        else 'match'
    end as status,
    column_name, note
from claims
