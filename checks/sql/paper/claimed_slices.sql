-- The release has each slice that a claim is about.
-- Severity: warning
-- Expect: <= 0
-- See: report claims
-- Rank: 4
-- Applies: exists (from claims where slice != 'all')
-- Skipped: no claim is about a slice
select
    c.claim as key,
    1 as value,
    concat('a slice ', c.dimension || '=', c.slice) as expected,
    first_few(list(s.slice order by s.slice_no), 10, count(*)) as found,
    format(
        '{} prints {} for {}, which the release lacks. It has {}.',
        coalesce(c.about, c.claim), c.printed, concat(c.dimension || '=', c.slice), found
    ) as message
from claims as c
inner join slices as s on s.dimension = coalesce(c.dimension, s.dimension)
-- Other claims that have no number are about another version, or are declared unverifiable.
where
    c.computed is null
    and regexp_matches(c.note, '^no row fits it|has no (slice|dimension) named')
group by c.claim_no, c.claim, c.about, c.printed, c.dimension, c.slice
having not bool_or(label_key(s.slice) = label_key(c.slice))
order by c.claim_no
