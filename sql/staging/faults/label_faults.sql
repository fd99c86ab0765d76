-- Which label cells are off the scale, or break the taxonomy?
-- Row: one fault in one cell.
with cell_states as (
    select
        v.cell_no, v.role, q.question_no, q.question, q.parent, q.is_required,
        q.separator is null and q.n_conditions = 0 as is_always_asked,
        bool_and(v.is_empty) as is_empty,
        min(v.written) filter (where v.label is null and not v.is_empty and not v.is_unscored)
            as stray
    from cell_values as v
    inner join questions as q using (question_no)
    group by all
),

judged_cells as (
    select
        c.source_no, c.row_no, c.item_no, c.rater_no, s.question, s.stray,
        case
            when s.role = 'predictions' then null
            when s.parent is not null and not s.is_empty and not coalesce(m.has_parent, false)
                then 'child_without_parent'
            when s.is_empty and s.is_required and coalesce(m.does_apply, s.parent is null)
                then 'missing_child'
            when s.is_empty and s.is_always_asked and s.role = 'gold' then 'missing_gold'
        end as fault
    from placed_cells as c
    inner join cell_states as s using (cell_no)
    left join met_conditions as m using (source_no, row_no, question_no)
    where
        s.stray is not null or s.parent is not null or s.is_required
        or (s.is_empty and s.is_always_asked and s.role = 'gold')
),

found as (
    select 'off_scale' as fault, source_no, question, row_no, item_no, left(stray, 80) as detail
    from judged_cells
    where stray is not null
    union all
    select j.fault, j.source_no, j.question, j.row_no, j.item_no, coalesce(r.rater, '') as detail
    from judged_cells as j
    left join raters as r using (rater_no)
    where j.fault is not null
)

select f.fault, f.source_no, f.question as subject, f.row_no, k.item_id, f.detail
from found as f
inner join item_keys as k using (item_no)
