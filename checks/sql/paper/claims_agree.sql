-- Claims about the same quantity can all be true.
-- Severity: error
-- Expect: <= 0
-- See: report claims
-- Rank: 2
-- Applies: exists (from claim_pairs)
-- Skipped: no two claims are about the same quantity
select
    concat(claim_a, '/', claim_b) as key,
    if(is_compatible, 0, 1) as value,
    [concat(printed_a, ' against ', printed_b)] as subjects,
    concat(printed_a, ' (', claim_a, ')') as expected,
    concat(printed_b, ' (', claim_b, ')') as found,
    format(
        'Two claims differ on one quantity: {} ({}) and {} ({}).',
        printed_a, claim_a, printed_b, claim_b
    ) as message
from claim_pairs
order by key
