-- No annotator gives a rare positive label under half as often as the reference.
-- On a common label, annotator_bias finds this.
-- Severity: warning
-- Expect: >= 0.5
-- See: report bias
-- Names: annotators
-- Rank: 32
-- Applies: exists (from annotator_counts, tasks where positive is not null and reference = 'gold')
-- Skipped: it needs a binary task with gold and annotator ids
with judged as (
    select
        b.*,
        count(*) over () as n_tests
    from annotator_bias as b
    inner join tasks as t on b.task = t.task and b.label = t.positive
    anti join differing_groups using (annotator)
    where b.dimension = 'all' and t.is_primary and t.has_gold
)

select
    concat(j.task, '/', j.annotator) as key,
    ratio(j.annotator_rate, j.gold_rate) as value,
    concat('gold rate ', fixed(j.gold_rate)) as expected,
    concat('rate ', fixed(j.annotator_rate)) as found,
    format(
        '{} seldom gives {} = {}: {} against gold''s {} on {}.', j.annotator, j.task, j.label,
        fixed(j.annotator_rate), fixed(j.gold_rate), counted(j.n_items, 'item')
    ) as message
from judged as j
cross join settings as s
where j.bias >= -s.max_bias and -(j.ci_low + j.ci_high) / 2 >= family_z(j.n_tests) * j.se
order by value, key
