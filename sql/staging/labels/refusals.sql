-- Which cells cannot be read without the user's word, or are past a limit? Any stops the load.
-- Row: one such cell.
-- Build: scratch
select
    v.source_no, v.question_no, v.cell, s.file,
    case v.ambiguity
        when 'class or gap'
            then
                concat(
                    'is "', v.written, '" a class of ', q.question, ', or a missing value? ',
                    'List the task''s `labels`, with it or without it; or, if it is missing, ',
                    'give this file `missing = ["', v.written, '"]`'
                )
        else concat(
            '"', v.written, '" could have a decimal mark or a thousands separator. ',
            'Give this file `decimal_mark = ","` or `"."`'
        )
    end as message
from cell_values as v
inner join questions as q using (question_no)
inner join sources as s using (source_no)
where v.ambiguity is not null
union all
select
    s.source_no, t.question_no, cast(null as varchar) as cell, s.file,
    concat(
        t.task, ' has ', l.n_labels, ' different labels, over the limit of 10,000. ',
        'If they are numbers, give the task `scale = "interval"`'
    ) as message
from task_labels as l
inner join tasks as t using (task_no)
inner join sources as s on s.role = if(t.has_gold, 'gold', 'annotations')
where l.label_no = 10000 and not t.is_continuous
