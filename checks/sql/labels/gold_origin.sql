-- Gold follows no rule that a reader should know of, such as copying one annotator.
-- Severity: warning
-- Expect: <= 0
-- See: report adjudication
-- Rank: 27
-- Applies: exists (from tasks where has_gold and is_primary)
--   and (exists (from vote_counts where n_ratings > 1) or exists (from system_confusion))
-- Skipped: it needs gold, and predictions or items with several ratings
with by_question as (
    -- The categories of a multi-valued column are made in one way, so most of them must say so.
    select
        q.question as task, q.question_no, o.origin, o.rater,
        max(o.n_items) as n_items,
        max(o.n_exceptions) as n_exceptions,
        max(o.n_outvoted) as n_outvoted
    from gold_origins as o
    inner join tasks as t using (task)
    inner join questions as q using (question_no)
    where t.is_primary
    group by q.question, q.question_no, o.origin, o.rater
    having 2 * count(*) > (
        select count(*) from tasks as own
        where own.question_no = q.question_no
    )
)

select
    o.task as key,
    1 as value,
    [concat_ws(' ', o.origin, o.rater)] as subjects,
    'gold that is more than one vote or rule' as expected,
    concat_ws(' ', o.origin, o.rater) as found,
    format(
        'Gold for {} {} on {} {}{}.', o.task,
        case o.origin
            when 'majority' then 'is the annotators'' majority'
            when 'any vote' then 'follows the rule "any positive vote"'
            when 'all votes' then 'follows the rule "every vote positive"'
            when 'annotator' then concat('equals ', annotator_called(o.rater))
            else concat('equals the system ', o.rater)
        end,
        if(o.n_exceptions = 0, 'all', format('all but {:,} of', o.n_exceptions)),
        counted(o.n_items, if(o.origin = 'majority', 'untied item', 'item')),
        if(
            o.rater is not null and o.n_outvoted > 0,
            format(', even on {:,} where most annotators disagree', o.n_outvoted), ''
        )
    ) as message,
    if(o.origin = 'annotator' and o.n_outvoted >= 5, 'warning', 'info') as severity
from by_question as o
order by severity = 'info', o.question_no
