-- Neither a slice column nor a surface feature of the text predicts the label.
-- Severity: warning
-- Expect: <= 0
-- See: report shortcuts
-- Rank: 40
-- Shown: 2
-- Applies: exists (from shortcuts)
-- Skipped: no slice column or feature of the text varies
with beaten as (
    select s.task, s.feature, list(distinct k.system order by k.system) as systems
    from shortcuts as s
    inner join tasks as t on s.task = t.task
    inner join known_scores as k
        on
            s.task = k.task
            and k.dimension = 'all'
            and k.metric = if(t.positive is null, 'macro_f1', 'f1')
    -- A rule on some of the items cannot be set against a score on all of them.
    where
        s.is_flagged and k.value + k.half_unit < s.f1
        and s.n_items
        = (
            select sum(g.n_items) from gold_counts as g
            where g.task = s.task and g.dimension = 'all'
        )
    group by s.task, s.feature
)

select
    concat(s.task, '/', s.feature) as key,
    s.f1 - s.floor_f1 as value,
    list_append(b.systems, s.feature) as subjects,
    concat('F1 near the floor of ', fixed(s.floor_f1)) as expected,
    concat(
        'F1 ',
        fixed(s.f1),
        ', held out ',
        fixed(s.held_out_f1),
        '; above ' || array_to_string(b.systems, '; ')
    ) as found,
    concat(
        if(
            t.positive is null, format('{} alone predicts {} with macro F1 ', s.feature, s.task),
            format('"{}: {}" predicts {} with F1 ', s.feature, s.rule, s.task)
        ),
        fixed(s.f1), ' on ', counted(s.n_items, 'item'), ' (floor ', fixed(s.floor_f1), ')',
        case
            when b.systems is not null then ', above ' || counted(len(b.systems), 'reported system')
        end,
        '.'
    ) as message
from shortcuts as s
inner join tasks as t on s.task = t.task
left join beaten as b on s.task = b.task and s.feature = b.feature
where s.is_flagged
order by
    row_number() over (partition by s.kind order by s.held_out_f1 - s.floor_f1 desc), s.kind, key
