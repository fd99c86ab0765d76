-- Every annotator who can be judged agrees with their peers, or else gold, more than chance would.
-- Severity: warning
-- Expect: <= 0
-- See: report standing
-- Names: annotators
-- Rank: 29
-- Applies: exists (from annotator_bias, settings where dimension = 'all' and n_items >= min_items)
--   or exists (from value_sums, settings where not is_system and n_items >= min_items)
-- Skipped: no annotator with an id has min_items items to compare
with judged as (
    select j.*, count(*) over () as n_tests, count(j.obstacle) over () = n_tests as is_untested
    from annotator_standing as j
    semi join tasks as t on j.question_no = t.question_no and t.is_primary
    anti join differing_groups using (annotator)
    where j.dimension = 'all' and j.obstacle is distinct from 'too few items'
)

select
    concat(question, '/', annotator) as key,
    case when is_at_chance then 1 end as value,
    concat(measure, ' above 0') as expected,
    concat(measure, ' ', fixed(judged.value)) as found,
    if(
        is_at_chance,
        format(
            '{} {} on {}: {} with {} on {}{}.', annotator_called(annotator),
            if(judged.value < -0.3, 'appears to reverse the scale', 'is no better than chance'),
            question, found, replace(reference, 'peers', 'their peers'), counted(n_items, 'item'),
            coalesce(', where the others reach ' || fixed(others_value), '')
        ),
        format('{} cannot be judged on {}: {}.', annotator_called(annotator), question, obstacle)
    ) as message
from judged
-- Among thousands of fair annotators, a few are unlucky on their items.
where
    is_untested
    or (is_at_chance and judged.value + alarm_z(n_tests) * se < coalesce(others_value, 0.5))
order by judged.value, key
