-- With how many others did each annotator share items?
-- Row: one annotator on one [[tasks]] entry, where the pairs of annotators are tabulated.
-- .n_partners: those others
select t.question_no, p.annotator, count(distinct p.partner) as n_partners
from rating_pairs as p
inner join tasks as t using (task_no)
group by t.question_no, p.annotator
