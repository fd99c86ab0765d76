-- Who runs further from the others than max_bias or max_shift allows?
-- Row: one such row of annotator_leanings.
-- .gap: as in annotator_leanings
-- .place: its rank among the task's gaps, the widest first
-- .is_primary: whether the task is neither a category nor conditional
-- .are_many: whether so many are far on this task that the scale is at fault rather than they:
--   five, or three who are over half, or two of whom either may be right
with far as (
    select l.*, t.is_primary, z.n_annotators
    from annotator_leanings as l
    inner join tasks as t using (task_no)
    inner join task_sizes as z using (task_no)
    cross join settings as s
    where l.size > if(l.label is null, s.max_shift, s.max_bias)
)

select
    task, annotator, label, reference, gap, is_primary, n_annotators,
    row_number() over (own order by round(abs(gap), 9) desc, gap desc, label asc) as place,
    count(distinct annotator) over own >= least(5, greatest(3, n_annotators // 2 + 1))
    or bool_and(is_shared) over own as are_many
from far
window own as (partition by task)
qualify are_many or not is_shared
