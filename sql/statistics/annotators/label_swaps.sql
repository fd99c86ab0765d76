-- Who gives one label where the reference gives another, and the other way round?
-- Row: one annotator, reference and two labels that they cross more often than not, both ways.
-- .label_a: the label that is first on the scale
-- .label_b: the other
-- .n_crossed: items on which they gave one and the reference the other
-- .n_same: items on which both gave the same one of the two
with cells as (
    select c.*, coalesce(same.n_items, 0) as n_same
    from reference_confusion as c
    left join reference_confusion as same
        on
            c.task_no = same.task_no and c.rater_no = same.rater_no
            and c.reference = same.reference and c.reference_label_no = same.label_no
            and c.reference_label_no = same.reference_label_no
    where c.n_items > coalesce(same.n_items, 0)
)

select
    a.task, r.rater as annotator, c.reference, a.label as label_a, b.label as label_b,
    sum(c.n_items) as n_crossed,
    sum(c.n_same) as n_same
from cells as c
inner join raters as r using (rater_no)
inner join task_labels as a
    on c.task_no = a.task_no and a.label_no = least(c.label_no, c.reference_label_no)
inner join task_labels as b
    on c.task_no = b.task_no and b.label_no = greatest(c.label_no, c.reference_label_no)
group by a.task, r.rater, c.reference, a.label, b.label
having count(*) = 2
