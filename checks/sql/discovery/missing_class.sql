-- Every class occurs in every split.
-- Severity: warning
-- Expect: <= 0
-- See: report base-rates
-- Rank: 38
-- Applies: exists (select 1 from gold_counts join split_parts using (dimension, slice)
--   group by task having count(distinct part) > 1)
-- Skipped: no task has labels in more than one split
with parts as (
    select
        m.task, m.part, m.splits,
        count(*) as n_missing,
        sum(m.n_label) as n_elsewhere,
        list(format('"{}"', m.label) order by m.n_label desc, m.label asc) as labels,
        list(concat(m.label, ' in ', m.part)) as subjects,
        min(m.p_value) <= 0.002 as is_beyond_chance,
        -- Zero-shot and out-of-scope splits keep whole groups of classes apart on purpose.
        (n_missing > 2 and 5 * n_missing >= max(m.n_classes))
        or bool_or(d.is_tied_to_labels) as is_meant,
        -- A model can predict a point of an ordered scale that it has not seen.
        is_beyond_chance and not is_meant and max(t.scale) = 'nominal' as is_serious
    from missing_classes as m
    inner join tasks as t using (task)
    inner join dimensions as d on d.is_split
    group by m.task, m.part, m.splits
),

ranked as (
    select
        *,
        row_number() over (
            partition by task
            order by is_serious desc, part = 'train' desc, part = 'test' desc, part asc
        ) as place,
        concat(
            if(n_missing = 1, 'Class ', 'Classes '), first_few(labels, 3, n_missing), ' of ', task,
            if(n_missing = 1, ' has ', ' have '), counted(n_elsewhere, 'item'), ', and none in ',
            splits,
            if(part = 'train', ', so no model can learn ', ', so no score there covers '),
            if(n_missing = 1, 'it.', 'them.'),
            case
                when not is_beyond_chance then ' A random split can miss so few items.'
                when is_meant then ' The splits may keep classes apart on purpose.'
            end
        ) as sentence
    from parts
)

select
    task as key,
    sum(n_missing) as value,
    flatten(list(subjects)) as subjects,
    'each class in each split' as expected,
    string_agg(
        concat('no ', first_few(labels, 5, n_missing), ' in ', splits), '; ' order by place
    ) as found,
    concat(
        arg_min(sentence, place),
        case
            when count(*) > 1
                then format(
                    ' A class is also missing from {}.',
                    first_few(list(splits order by place)[2:], 3, count(*) - 1)
                )
        end
    ) as message,
    if(bool_or(is_serious), 'warning', 'info') as severity
from ranked
group by task
order by bool_or(is_serious) desc, task asc
