-- Can two claims about the same quantity both be true?
-- Row: one pair of such claims.
-- .claim_a: the claim whose id sorts first
-- .source_a: where it is printed
-- .printed_a: its number
-- .claim_b: the other claim
-- .source_b: where it is printed
-- .printed_b: its number
-- .is_compatible: whether some value fits both
select
    a.claim as claim_a,
    a.source as source_a,
    a.printed as printed_a,
    b.claim as claim_b,
    b.source as source_b,
    b.printed as printed_b,
    coalesce(a.about, b.about, a.claim) as about,
    -- The intervals of 120 and 121 touch at 120.5, which no count can be, so for whole numbers
    -- touching is not enough.
    not coalesce(
        greatest(a.low, b.low) - least(a.high, b.high) > case
            when a.is_strict or b.is_strict then -1e-12
            when regexp_full_match(concat(a.printed, b.printed), '[0-9, ]+') then -1e-12
            else 1e-12
        end,
        false
    ) as is_compatible
from claims as a
inner join claims as b on a.quantity = b.quantity and a.claim < b.claim
