-- No two annotators agree far more closely than either does with anyone else.
-- Severity: warning
-- Expect: <= 0
-- See: report pairs
-- Names: annotators
-- Rank: 28
-- Applies: exists (from pair_counts)
-- Skipped: no two annotators with ids share an item, or their pairs are not tabulated
select
    concat(p.question, '/', p.annotator_a, '/', p.annotator_b) as key,
    1 as value,
    format('about {:,.0f} differences', p.n_expected) as expected,
    counted(p.n_differing, 'difference') as found,
    format(
        '{} and {} give the same {} on {} {}, where independent work would show {}. If one set '
        || 'repeats the other, agreement is overstated.',
        annotator_called(p.annotator_a), annotator_called(p.annotator_b), p.question,
        if(p.n_differing = 0, 'all', format('all but {} of', p.n_differing)),
        counted(p.n_items, 'item'), expected
    ) as message
from close_pairs as p
semi join tasks as t on p.question_no = t.question_no and t.is_primary
-- A Poisson count is under a twelfth of its mean with a chance of at most exp(-0.7 * mean).
where
    p.n_differing <= p.n_expected / 12
    and 0.7 * p.n_expected > ln(250 * (select power(max(z.n_annotators), 2) from task_sizes as z))
order by p.n_expected desc, key asc
