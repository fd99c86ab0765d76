-- No printed or scored system does worse than a constant answer or guessing.
-- Severity: warning
-- Expect: >= min_floor_margin
-- See: report floors
-- Rank: 20
-- Applies: exists (from floor_comparisons)
-- Skipped: no F1, macro F1 or accuracy is known for any system
with samples as (
    select
        task, dimension, slice, system, n_items, tp + fn as n_positives, mcc,
        -- The standard error of Matthews' correlation for a guesser, roughly.
        sqrt(least(ratio(floor_accuracy, 1 - floor_accuracy), 1) / n_items) as se,
        n_items / sum(n_items) over (partition by task, dimension, system) as share,
        floor_accuracy < 1 as has_classes
    from system_scores
),

known as materialized (
    select
        c.*, t.task_no, t.is_primary,
        c.metric = if(t.positive is null, 'macro_f1', 'f1') as is_main,
        (c.task, c.metric) in (select (p.task, p.metric) from printed_results as p) as is_printed,
        c.origin = 'scored' and c.dimension != 'all' as is_within_slice,
        c.best_margin < s.min_floor_margin as is_under,
        -- A guesser lands just above its floor half of the time.
        coalesce(is_main and z.mcc < z95() * z.se and z.mcc + 2.9 * z.se < 0.3, false) as is_guess,
        coalesce(z.n_items < s.min_items or z.n_positives < s.min_positives, false) as has_too_few,
        z.n_items >= 50 and z.share >= 0.05 and z.has_classes as is_large,
        z.n_items,
        bool_or(is_main and not is_under)
            over (partition by c.task, c.dimension, c.slice, c.system) as clears_main,
        if(is_under, c.best_margin, least(z.mcc - z95() * z.se, s.min_floor_margin - 1e-9))
            as shortfall
    from floor_comparisons as c
    inner join tasks as t using (task)
    cross join settings as s
    left join samples as z
        on
            c.origin = 'scored' and c.task = z.task and c.dimension = z.dimension
            and c.slice = z.slice and c.system = z.system
    -- A baseline is meant to be at the floor, and misaligned answers have a finding of their own.
    anti join baseline_systems as b on c.system = b.system
    anti join misalignments as m on c.origin = 'scored' and c.task = m.task and c.system = m.system
),

-- A paper is judged on the slices that it prints, and predictions on all their items.
overall as (
    select
        *,
        is_primary and not has_too_few
        -- Where the split is our own inference, clearing the main metric's floor is enough.
        and (is_main or (is_printed and not (scored_on is not null and clears_main))) as does_matter
    from known
    where
        not is_within_slice and (is_under or is_guess)
        and (is_main or is_printed or metric = 'accuracy')
),

-- Predictions that pass overall are also judged in each large slice. A slice whose floor is merely
-- higher is a note. It is a warning if the system itself does worse there.
within_slices as (
    select k.*, w.system is not null as does_matter
    from known as k
    inner join dimensions as d using (dimension)
    left join slice_weaknesses as w using (task, dimension, slice, system)
    anti join overall as o
        on
            k.task = o.task and k.system = o.system and o.dimension = 'all'
            and (o.is_main or k.metric = o.metric)
    -- The selection check judges a system on the items that it chose.
    anti join selections as c
        on
            k.dimension = c.dimension and label_key(k.slice) = label_key(c.slice)
            and is_named(k.system, c.selector)
    where
        k.is_within_slice and k.is_large and k.is_primary and k.is_under
        and d.second_column is null and not d.is_tied_to_labels
        and (k.is_main or k.is_printed or k.metric = 'accuracy')
        and k.margin < if(does_matter, if(k.is_main, 0, -0.05), -0.05 - 1 / sqrt(k.n_items))
    qualify
        row_number() over (
            partition by k.task, k.dimension, k.slice, k.system order by not k.is_main, k.metric
        ) = 1
),

under as (
    select
        *,
        concat(task, in_slice(dimension, slice), '/', metric, if(is_complete, '', '/' || system))
            as key,
        replace(replace(metric, 'f1', 'F1'), '_', ' ') as metric_name
    from (
        select * from overall
        union all
        select * from within_slices
    ) as failing
    qualify rank() over (partition by task, dimension, slice, metric, system order by origin) = 1
)

select
    key,
    coalesce(min(shortfall) filter (where is_under), min(shortfall)) as value,
    list(system) as subjects,
    concat(metric_name, ' above ', fixed(max(floor))) as expected,
    string_agg(concat(system, ' ', fixed(under.value)), '; ' order by under.value, system) as found,
    format(
        '{} scores {} {}{}{}; {} {} {} it: {}.',
        if(
            starts_with(max(predictor), 'always:'),
            format('Always answering "{}"', arg_max(predictor, floor)[8:]),
            'Guessing at the labels'' own rates'
        ),
        metric_name, fixed(max(floor)),
        concat(if(task_no > 0, concat(' on ', task), ''), in_slice(dimension, slice)),
        coalesce(
            ' in ' || arg_max_null(scored_on, floor), if(is_complete, '', ' on the items answered')
        ),
        counted(count(*), 'system'), if(count(*) = 1, 'is', 'are'),
        case
            when max(best_margin) < 0 then 'under'
            when min(best_margin) < 0 then 'under or not clearly above'
            else 'not clearly above'
        end,
        first_few(
            list(concat(system, ' (', fixed(under.value), ')') order by under.value, system),
            3,
            count(*)
        )
    ) as message,
    if(bool_or(does_matter), 'warning', 'info') as severity,
    concat('report floors', if(bool_or(is_within_slice), ' --by ' || dimension, '')) as see
from under
group by task_no, task, dimension, slice, metric, metric_name, is_complete, key
order by task_no, dimension != 'all', not is_complete, metric != 'f1', key
