-- On which split might a printed row that names none have been scored?
-- Row: one such split for one row. Most papers score on one split, and their tables do not say so.
-- .is_settled: whether the row's n, its scores, its system's predictions or another row of its
--   table point to this split; if not, the row may as well be on the whole release
with splits as (
    select g.task, g.dimension, g.slice, sum(g.n_items) as n_items
    from gold_counts as g
    inner join dimensions as d using (dimension)
    where d.is_split
    group by g.task, g.dimension, g.slice
    qualify count(*) over (partition by g.task, g.dimension) > 1
),

candidates as (
    select
        p.result_no, p.source, p.task, p.n, s.dimension, s.slice,
        coalesce(b.n_solutions = 1, false) as fits_whole,
        concat(s.dimension, '=', s.slice) as split,
        coalesce(
            abs(p.n - s.n_items) <= 0.05 * s.n_items,
            starts_with(b.note, concat('it fits ', split, ';')) or c.scored_on = split,
            false
        ) as has_evidence
    from (
        select distinct result_no, source, system, task, n from printed_results
        where dimension = 'all'
    ) as p
    inner join splits as s using (task)
    left join rebuilds as b using (result_no)
    left join system_coverage as c on p.task = c.task and label_key(p.system) = label_key(c.system)
),

judged as (
    select
        *,
        case
            when n is not null or bool_or(has_evidence) over (partition by result_no)
                then has_evidence
            else bool_or(has_evidence) over (partition by source, task, split)
        end as is_settled
    from candidates
)

select result_no, dimension, slice, is_settled
from judged
qualify
    is_settled or (
        n is null and not fits_whole and not starts_with(lower(slice), 'train')
        and not bool_or(is_settled) over (partition by result_no)
    )
