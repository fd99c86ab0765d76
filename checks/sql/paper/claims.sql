-- Each number that the paper prints is the one that the release gives.
-- Severity: error
-- Expect: <= 0
-- See: report claims
-- Rank: 1
-- Applies: exists (from claims)
-- Skipped: the manifest has no claims
with shown as (
    select
        r.*,
        concat(coalesce(r.about, r.claim), ' (' || nullif(r.source, '') || ')') as named,
        case
            when ends_with(r.printed, '%') then format('{:.6g}%', 100 * r.computed)
            when r.computed = round(r.computed) then format('{:,.0f}', r.computed)
            else format('{:.6g}', r.computed)
        end as given,
        c.claim_no,
        greatest(c.low - r.computed, r.computed - c.high, 1e-12) as distance
    from claim_results as r
    inner join claims as c using (claim)
)

select
    claim as key,
    case status when 'match' then 0 when 'mismatch' then distance end as value,
    printed as expected,
    given as found,
    if(
        status = 'unverifiable',
        format('{} cannot be checked: {}.', named, note),
        concat(
            named, ': ', printed, ' is printed, and the release gives ', given,
            ', counting '
            || case
                when
                    starts_with(column_name, 'n_')
                    then replace(column_name[3:], 'label', 'items with the label')
            end,
            '.'
        )
    ) as message
from shown
order by claim_no
