-- No annotator has two labels the wrong way round.
-- Severity: warning
-- Expect: <= 0
-- See: sql "from label_swaps"
-- Names: annotators
-- Rank: 28
-- Applies: exists (from reference_confusion)
-- Skipped: it needs a nominal or binary task with annotator ids, and gold or peers
select
    concat(s.task, '/', s.annotator) as key,
    1 as value,
    'the same label as the reference' as expected,
    format('{} and {} crossed', s.label_a, s.label_b) as found,
    format(
        '{} appears to swap {} and {} on {}: where {} one of the two, they give the other {:.0f}% '
        || 'of the time ({}).',
        annotator_called(s.annotator), s.label_a, s.label_b, s.task,
        if(s.reference = 'gold', 'gold has', 'their peers give'),
        100 * s.n_crossed / (s.n_crossed + s.n_same), counted(s.n_crossed + s.n_same, 'item')
    ) as message
from label_swaps as s
inner join tasks as t using (task)
inner join task_sizes as z using (task_no)
inner join annotator_standing as j
    on t.question_no = j.question_no and s.annotator = j.annotator and s.reference = j.reference
anti join differing_groups as g on s.annotator = g.annotator
where
    j.dimension = 'all' and j.obstacle is null and s.n_crossed > 2 * s.n_same
    and j.value < coalesce(j.others_value, 1)
    and s.n_crossed - s.n_same
    > alarm_z(z.n_annotators * z.n_labels * (z.n_labels - 1) / 2) * sqrt(s.n_crossed + s.n_same)
qualify row_number() over (partition by key order by s.n_crossed desc, s.label_a asc) = 1
order by s.n_crossed desc, key asc
