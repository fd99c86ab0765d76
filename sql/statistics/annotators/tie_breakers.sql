-- Who was given the items on which the others disagreed? Their peers are no measure of them.
-- Row: one annotator whose peers are split over half as often again as other annotators' peers are.
with splits as (
    select t.question_no, k.annotator, sum(k.n_items) as n, sum(k.n_items * k.discord) as n_split
    from annotator_kappas as k
    inner join tasks as t using (task)
    where k.dimension = 'all' and k.reference = 'peers'
    group by t.question_no, k.annotator
)

select question_no, annotator
from splits
window everyone as (partition by question_no)
qualify
    n_split / n > 0.05 + 1.5 * ratio(sum(n_split) over everyone - n_split, sum(n) over everyone - n)
