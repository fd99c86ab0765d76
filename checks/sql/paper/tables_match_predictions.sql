-- A printed score is the one that the same system's predictions give.
-- Severity: error
-- Expect: <= 0
-- See: report scores
-- Rank: 3
-- Applies: exists (from printed_results as p join system_confusion as c
--   on p.task = c.task and label_key(p.system) = label_key(c.system))
-- Skipped: no printed system has predictions under the same name
with scored as (
    unpivot system_scores
    on columns(* exclude (task, dimension, slice, system, n_items, is_complete))
    into name metric value score
),

cells as (
    select
        r.source, r.system, p.metric, p.printed, s.score,
        concat(r.task, in_slice(r.dimension, r.slice)) as place,
        case
            when s.score is not null then abs(s.score - p.value) > p.half_unit + 1e-12
            -- A score with nothing to divide by is printed as 0, or by some as 1.
            when w.tp is not null or (w.system is not null and p.metric = 'mcc')
                then least(abs(p.value), abs(p.value - 1)) > p.half_unit + 1e-12
        end as does_differ
    from printed_rows as r
    inner join printed_results as p using (result_no)
    left join system_scores as w
        on
            r.task = w.task and r.dimension = w.dimension and r.slice = w.slice
            and label_key(r.system) = label_key(w.system)
            and r.aggregation = 'pooled' and coalesce(r.n = w.n_items, w.is_complete)
    left join scored as s
        on
            w.task = s.task and w.dimension = s.dimension and w.slice = s.slice
            and w.system = s.system and p.metric = s.metric
    where label_key(r.system) in (select label_key(c.system) from system_confusion as c)
)

select
    concat(source, '/', system, '/', place) as key,
    sum(cast(does_differ as integer)) as value,
    list(metric) filter (where does_differ) as subjects,
    string_agg(concat(metric, ' ', printed), ', ' order by metric) filter (where does_differ)
        as expected,
    string_agg(
        coalesce(format('{} {:.4g}', metric, score), 'no ' || metric), ', ' order by metric
    ) filter (where does_differ) as found,
    if(
        value is null,
        format('{} ({}) has no score that its predictions can be set against.', system, source),
        format('{} ({}) prints {}; its predictions give {}.', system, source, expected, found)
    ) as message
from cells
group by source, system, place
order by key
