-- A printed score is the one that the same system's predictions give.
-- Severity: error
-- Expect: <= 0
-- See: report scores
-- Rank: 3
-- Applies: exists (from printed_results join system_confusion using (task, system))
-- Skipped: no printed system has predictions under the same name
with scored as (
    select
        task,
        dimension,
        slice,
        system,
        n_items,
        is_complete,
        unnest(
            [
                'accuracy',
                'precision',
                'recall',
                'f1',
                'macro_f1',
                'macro_precision',
                'macro_recall',
                'bias',
                'tp',
                'fp',
                'fn',
                'tn'
            ]
        ) as metric,
        unnest(
            [
                accuracy,
                precision,
                recall,
                f1,
                macro_f1,
                macro_precision,
                macro_recall,
                bias,
                tp,
                fp,
                fn,
                tn
            ]
        ) as score
    from system_scores
)

select
    concat(r.source, '/', r.system, '/', r.task, in_slice(r.dimension, r.slice)) as key,
    count(*) as value,
    string_agg(concat(p.metric, ' ', p.printed), ', ' order by p.metric) as expected,
    string_agg(concat(p.metric, ' ', format('{:.4g}', s.score)), ', ' order by p.metric) as found,
    format('{} ({}) prints {}; its predictions give {}.', r.system, r.source, expected, found)
        as message
from printed_rows as r
inner join printed_results as p on r.result_no = p.result_no
inner join scored as s
    on
        r.task = s.task
        and r.dimension = s.dimension
        and r.slice = s.slice
        and r.system = s.system
        and p.metric = s.metric
where
    r.aggregation = 'pooled' and coalesce(r.n = s.n_items, s.is_complete)
    and abs(s.score - p.value) > p.half_unit + 1e-12
group by r.source, r.system, r.task, r.dimension, r.slice
order by key
