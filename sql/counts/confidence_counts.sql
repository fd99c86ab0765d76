-- How often was each annotator right at each stated confidence?
-- Row: one annotator and confidence, to one decimal place, in one slice.
-- .agreement_sum: ratings that match gold; without gold, the sum of peers' shares that match
select
    t.task,
    s.dimension,
    s.slice,
    coalesce(r.rater, '(unknown)') as annotator,
    round(x.confidence, 1) as confidence,
    count(*) as n_ratings,
    sum(x.agreement) as agreement_sum
from referenced_ratings as x
inner join tasks as t on x.task_no = t.task_no
inner join sliced_cells as s on x.cell_no = s.cell_no
left join raters as r on x.rater_no = r.rater_no
where x.confidence is not null and x.agreement is not null
group by all
