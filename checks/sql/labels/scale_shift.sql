-- On an ordered scale, no annotator runs far above or below gold, or their peers.
-- Severity: warning
-- Expect: <= max_shift
-- See: report shifts
-- Names: annotators
-- Rank: 30
-- Applies: exists (from value_sums, settings where not is_system and n_items >= min_items)
-- Skipped: no ordered task has an annotator with min_items items to compare
with judged as (
    select
        s.*, t.is_primary,
        if(t.has_gold, 'gold', 'their peers') as reference,
        count(*) over () as n_tests,
        case
            when g.group_name is not null or (not t.has_gold and count(*) over peers > 2)
                then median(s.standard_shift) over peers
            else 0
        end as usual
    from scale_shifts as s
    inner join tasks as t using (task)
    cross join settings as k
    left join differing_groups as g on s.rater = g.annotator
    where
        s.dimension = 'all' and not s.is_system and s.n_items >= k.min_items and t.positive is null
    window peers as (partition by s.task, g.group_name)
)

select
    concat(task, '/', rater) as key,
    least(abs(standard_shift), abs(standard_shift - usual)) as value,
    [if(shift > 0, 'running high', 'running low')] as subjects,
    concat('the mean of ', reference) as expected,
    concat('a shift of ', signed(shift)) as found,
    format(
        '{} runs {} points from {} on {} ({} standard deviations, {}).',
        rater, signed(shift), reference, task, fixed(abs(standard_shift)), counted(n_items, 'item')
    ) as message,
    if(is_primary, 'warning', 'info') as severity
from judged
where standard_shift is not null and abs(shift) >= family_z(n_tests) * se
order by is_primary desc, value desc, key asc
