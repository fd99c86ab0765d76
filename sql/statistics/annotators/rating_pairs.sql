-- What did each annotator say beside each of their partners, over the whole release?
-- Row: two labels of one pair of annotators. Each pair stands twice, once from each side.
-- .partner: the other annotator
-- .partner_label_no: the number of the partner's label
with sides as (
    select
        p.task_no, p.n_items,
        unnest([p.rater_a, p.rater_b]) as rater_no,
        unnest([p.rater_b, p.rater_a]) as partner_no,
        unnest([p.label_a, p.label_b]) as label_no,
        unnest([p.label_b, p.label_a]) as partner_label_no
    from pair_counts as p
    semi join slices as s on p.slice_no = s.slice_no and s.dimension = 'all'
)

select
    s.task_no, own.rater as annotator, other.rater as partner, s.label_no, s.partner_label_no,
    s.n_items
from sides as s
inner join raters as own using (rater_no)
inner join raters as other on s.partner_no = other.rater_no
