-- Which slices do the paper's claims leave out while covering their siblings?
-- Row: one slice on which a source's claims are silent. The source is a table or figure, or reads
-- one view. It must cover at least two slices of the dimension, and at least half of those that
-- have min_items (with two ratings, for agreement).
-- .n_covered: slices of the dimension that the source covers
-- .is_largest: whether the omitted slice is the dimension's largest
with covered as (
    select distinct source, dimension, label_key(slice) as slice_key
    from claims
    where dimension != 'all' and slice is not null
),

tables as (
    select
        source, dimension,
        bool_or(contains(view_name, 'agreement') or starts_with(view_name, 'pair_')) as needs_pairs
    from claims
    where dimension != 'all' and slice is not null
    group by source, dimension
    -- Unrelated remarks in running text are not a breakdown with a gap in it.
    having
        regexp_matches(source, '(?i)\b(table|fig)')
        or (count(distinct view_name) = 1 and count(distinct column_name) < count(*))
),

candidates as (
    select
        t.source, s.dimension, s.slice, s.n_items,
        exists(
            select 1 from covered as c
            where
                c.source = t.source
                and c.dimension = s.dimension
                and c.slice_key = label_key(s.slice)
        ) as is_covered
    from tables as t
    inner join slices as s using (dimension)
    cross join settings as k
    where
        s.slice != '(missing)' and s.n_items >= k.min_items
        and (
            not t.needs_pairs
            or exists (
                select 1 from agreement_sums as a
                where a.slice_no = s.slice_no and a.n_paired >= k.min_items
            )
        )
)

select
    source, dimension, slice, n_items,
    count(*) filter (where is_covered) over whole as n_covered,
    n_items = max(n_items) over whole as is_largest
from candidates
window whole as (partition by source, dimension)
qualify not is_covered and n_covered >= 2 and 2 * n_covered >= count(*) over whole
