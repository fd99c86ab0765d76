-- How often was each annotator right at each stated confidence?
-- Row: one annotator and confidence, to one decimal place, in one slice.
-- .agreement_sum: ratings that match gold; without gold, the sum of peers' shares that match
select
    t.task, s.dimension, s.slice,
    coalesce(r.rater, '(unknown)') as annotator,
    round(x.confidence, 1) as confidence,
    count(*) as n_ratings,
    sum(x.agreement) as agreement_sum
from referenced_ratings as x
inner join tasks as t using (task_no)
inner join combination_slices as s using (combination_no)
left join raters as r using (rater_no)
where x.confidence is not null and x.agreement is not null
group by all
