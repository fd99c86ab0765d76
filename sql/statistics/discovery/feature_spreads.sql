-- How far does a label's rate range over the values of each feature?
-- Row: one feature, with the task's positive label, or else the label whose rate ranges most.
-- Formula: among more than four values, those with fewer than min_items items are left out.
-- .n_values: the feature's values
-- .spread: the highest rate less the lowest
-- .rates: the rates in words: all of them for up to four values, and otherwise the two ends
with tallied as (
    select task, kind, feature, value, label, sum(n_items) as n_label
    from feature_counts
    group by all
),

sizes as (
    select
        task, kind, feature, value,
        sum(n_label) as n_items,
        count(*) over (partition by task, kind, feature) as n_values
    from tallied
    group by task, kind, feature, value
),

rated as (
    select
        s.task, s.kind, s.feature, l.label, s.value, s.n_values,
        coalesce(c.n_label, 0) / s.n_items as rate,
        format(
            '{:.1f}% {}', 100 * rate,
            case
                when s.kind = 'slice' then trim(in_slice(s.feature, s.value))
                when ends_with(s.value, ' characters or fewer')
                    then 'in the band of lengths up to ' || replace(s.value, ' or fewer', '')
                else format('for "{}"', s.value)
            end
        ) as phrase
    from sizes as s
    cross join settings as k
    inner join tasks as t on s.task = t.task
    inner join task_labels as l on s.task = l.task and coalesce(t.positive, l.label) = l.label
    left join tallied as c
        on
            s.task = c.task and s.kind = c.kind and s.feature = c.feature and s.value = c.value
            and l.label = c.label
    where s.n_items >= k.min_items or s.n_values <= 4
),

ranged as (
    select
        task, kind, feature, label, n_values,
        max(rate) - min(rate) as spread,
        list(phrase order by rate, value) as phrases
    from rated
    group by task, kind, feature, label, n_values
    having count(*) > 1
)

select
    task, kind, feature, label, n_values, spread,
    if(
        n_values <= 4,
        concat(array_to_string(phrases[:-2], ', '), ' and ', phrases[-1]),
        concat('from ', phrases[1], ' to ', phrases[-1])
    ) as rates
from ranged
qualify
    row_number() over (partition by task, kind, feature order by round(spread, 9) desc, label asc)
    = 1
