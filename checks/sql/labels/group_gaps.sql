-- Declared groups of annotators give each label about as often as each other.
-- Severity: info
-- Expect: <= 0
-- See: report group-differences
-- Rank: 60
-- Applies: exists (from annotator_attributes)
-- Skipped: no groups of annotators are declared
with tested as (
    select d.*, count(*) over () as n_tests
    from group_differences as d
    semi join tasks as t on d.task = t.task and t.is_primary
    where d.se > 0
)

select
    concat(task, '/', attribute) as key,
    abs(difference) as value,
    'a difference of 0' as expected,
    format('{} (95% interval {} to {})', signed(difference), signed(ci_low), signed(ci_high))
        as found,
    format(
        'By {}, annotators in {} differ from those in {} by {} {}.', attribute, group_a, group_b,
        found,
        if(
            label is null, concat('standard deviations on ', task),
            format('in their rate of {} = {}', task, label)
        )
    ) as message
from tested
where abs(difference) > (ci_high - difference) * family_z(n_tests) / z95()
qualify row_number() over (partition by key order by value desc, group_a asc, label asc) = 1
order by value desc, key asc
