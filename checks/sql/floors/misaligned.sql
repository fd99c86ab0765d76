-- No system's answers fit gold far better with labels exchanged or rows shifted.
-- Severity: warning
-- Expect: <= 0
-- See: report confusion
-- Rank: 19
-- Applies: exists (from system_confusion)
-- Skipped: there are no predictions of classes
with by_question as (
    select m.*, q.question, t.is_primary or t.category is not null as does_matter
    from misalignments as m
    inner join tasks as t using (task)
    inner join questions as q using (question_no)
    -- The categories of one column are shifted together, which is one fault.
    qualify
        row_number() over (
            partition by q.question, m.system
            order by m.repaired_accuracy - m.accuracy desc, m.task asc
        ) = 1
)

select
    concat(question, '/', system) as key,
    repaired_accuracy - accuracy as value,
    'answers that fit best as they stand' as expected,
    concat(fixed(repaired_accuracy), ' with ', repair) as found,
    format(
        '{} has accuracy {} on {}, and would have {}. Check {}.',
        system, fixed(accuracy), task, found,
        if(kind = 'labels', 'whether its labels are swapped', 'whether its rows are shifted')
    ) as message,
    if(does_matter, 'warning', 'info') as severity
from by_question
union all
select
    'rows' as key,
    null as value,
    null as expected,
    null as found,
    'Shifted rows were not looked for in this older warehouse; load it again.' as message,
    'warning' as severity
where not exists (select 1 from shift_counts)
order by key
