-- Which of the new version's labels are off the scale?
select f.role, t.task, f.item_id, min(f.detail) as label
from (
    select i.fault, s.role, i.subject, i.item_id, i.detail
    from new.faulty_items as i
    inner join new.sources as s using (source_no)
    union all
    select fault, role, subject, item_id, detail from new.fault_examples
) as f
inner join new.questions as q on f.subject = q.question
inner join new.tasks as t using (question_no)
where f.fault = 'off_scale'
group by f.role, t.task, f.item_id
