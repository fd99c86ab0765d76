-- A printed score is the one that the same system's predictions give.
-- Severity: error
-- Expect: <= 0
-- See: report scores
-- Rank: 3
-- Applies: exists (from printed_results join system_confusion using (task, system))
-- Skipped: no printed system has predictions under the same name
with scored as (
    unpivot system_scores
    on columns(* exclude (task, dimension, slice, system, n_items, is_complete))
    into name metric value score
),

cells as (
    select
        r.source, r.system,
        concat(r.task, in_slice(r.dimension, r.slice)) as place,
        p.metric, p.printed, s.score,
        abs(s.score - p.value) > p.half_unit + 1e-12 as does_differ
    from printed_rows as r
    inner join printed_results as p using (result_no)
    left join scored as s
        on
            r.task = s.task and r.dimension = s.dimension and r.slice = s.slice
            and r.system = s.system and p.metric = s.metric
            and r.aggregation = 'pooled' and coalesce(r.n = s.n_items, s.is_complete)
    where r.system in (select c.system from system_confusion as c)
)

select
    concat(source, '/', system, '/', place) as key,
    sum(cast(does_differ as integer)) as value,
    list(metric) filter (where does_differ) as subjects,
    string_agg(concat(metric, ' ', printed), ', ' order by metric) filter (where does_differ)
        as expected,
    string_agg(format('{} {:.4g}', metric, score), ', ' order by metric) filter (where does_differ)
        as found,
    if(
        value is null,
        format('{} ({}) has no score that its predictions can be set against.', system, source),
        format('{} ({}) prints {}; its predictions give {}.', system, source, expected, found)
    ) as message
from cells
group by source, system, place
order by key
