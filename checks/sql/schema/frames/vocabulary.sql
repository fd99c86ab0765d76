-- The distinct gold labels on declared scales, and the stored values off them.
-- Allowed: select distinct concat(question, ': ', label) from declared_spellings
--     inner join questions using (question_no) where label is not null order by 1
select null as key, concat(u.task, ': ', u.label) as label
from (select task, label from gold_counts) as u
inner join questions as q on u.task = q.question and not q.is_open and u.label is not null
union
-- A declared label is off the scale only as one of several in a cell.
select
    concat(role, '/', subject) as key,
    concat(
        subject, ': ', detail, if(detail in (select label from declared_spellings), ', ...', '')
    ) as label
from fault_examples
where fault = 'off_scale' and role != 'predictions'
