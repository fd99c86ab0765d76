-- No annotator gives a label much more or less often than gold, or than their peers.
-- Only gaps beyond chance count, allowing for the number of annotators and labels.
-- Severity: warning
-- Expect: <= max_bias
-- See: report bias
-- Names: annotators
-- Rank: 30
-- Applies: exists (from annotator_bias, settings where dimension = 'all' and n_items >= min_items)
-- Skipped: no annotator with an id has min_items items to compare
with judged as (
    select
        b.*, t.is_primary, s.max_bias,
        count(*) over (partition by t.is_primary) as n_tests,
        -- The median gap is taken as usual where a group is meant to differ, and against peers,
        -- since one annotator who runs high makes all the others look low.
        case
            when g.group_name is not null or (b.reference = 'peers' and count(*) over peers > 2)
                then median(b.bias) over peers
            else 0
        end as usual
    from annotator_bias as b
    inner join tasks as t using (task)
    cross join settings as s
    left join differing_groups as g using (annotator)
    where
        b.dimension = 'all' and b.label = coalesce(t.positive, b.label) and b.n_items >= s.min_items
        -- On a longer ordered scale, scale_shift is the check that respects distance.
        and (t.scale = 'nominal' or t.positive is not null)
    window peers as (partition by b.task, b.label, g.group_name)
)

select
    concat(task, '/', annotator) as key,
    least(abs(bias), abs(bias - usual)) as value,
    list(concat(label, if(bias > 0, ' too often', ' too seldom')))
    filter (where value > max_bias) over (partition by task, annotator) as subjects,
    concat(reference, ' rate ', fixed(gold_rate)) as expected,
    concat('rate ', fixed(annotator_rate), ', bias ', signed(bias)) as found,
    format(
        '{} runs {} {} {} on {} = {}: {} against {} on {}.', annotator, signed(bias),
        if(bias > 0, 'above', 'below'),
        reference, task, label,
        fixed(annotator_rate),
        fixed(gold_rate),
        counted(n_items, 'item')
    ) as message,
    if(is_primary, 'warning', 'info') as severity
from judged
where abs(ci_low + ci_high) / 2 >= family_z(n_tests) * se
qualify
    row_number() over (partition by task, annotator order by value desc, bias desc, label asc) = 1
order by is_primary desc, value desc, key asc
