-- No printed or scored system does worse than a constant answer.
-- Severity: warning
-- Expect: >= min_floor_margin
-- See: report floors
-- Rank: 20
-- Applies: exists (from floor_comparisons)
-- Skipped: no F1, macro F1 or accuracy is known for any system
with under as (
    select c.*, t.task_no, t.is_primary
    from floor_comparisons as c
    inner join tasks as t using (task)
    cross join settings as s
    -- Predictions are judged on the whole release; a paper, on the slices that it prints.
    where c.best_margin < s.min_floor_margin and (c.dimension = 'all' or c.origin != 'scored')
    qualify
        rank()
            over (partition by c.task, c.dimension, c.slice, c.metric, c.system order by c.origin)
        = 1
)

select
    concat(task, in_slice(dimension, slice), '/', metric, if(is_complete, '', '/' || system))
        as key,
    min(best_margin) as value,
    list(system) as subjects,
    concat(metric, ' above ', fixed(max(floor))) as expected,
    string_agg(concat(system, ' ', fixed(under.value)), '; ' order by under.value, system) as found,
    format(
        'Always answering "{}" scores {} {}{}{}; {} {} it: {}.',
        max(predictor)[8:], replace(replace(metric, 'f1', 'F1'), '_', ' '), fixed(max(floor)),
        concat(if(task_no > 0, concat(' on ', task), ''), in_slice(dimension, slice)),
        if(is_complete, '', ' on the items answered'),
        counted(count(*), 'system'),
        concat(if(count(*) = 1, 'is ', 'are '), if(min(best_margin) < 0, 'under', 'too near')),
        first_few(
            list(concat(system, ' (', fixed(under.value), ')') order by under.value, system),
            3,
            count(*)
        )
    ) as message,
    if(is_primary, 'warning', 'info') as severity
from under
group by task_no, is_primary, task, dimension, slice, metric, is_complete, key
order by task_no, dimension != 'all', not is_complete, metric != 'f1', key
