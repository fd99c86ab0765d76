-- Which label cells are off the scale, are spelt unusually, or break the taxonomy?
-- Row: one fault in one cell.
with doubtful_cells as (
    select
        s.*, q.question, q.parent, q.is_required,
        s.is_empty and s.role = 'gold' and q.separator is null and q.n_conditions = 0 as lacks_gold
    from cell_states as s
    inner join questions as q on s.question_no = q.question_no
),

judged_cells as (
    select
        c.source_no, c.row_no, c.item_no, c.rater_no, s.question,
        case
            when s.stray is not null then 'off_scale'
            when s.unlike_gold is not null then 'not_in_gold'
            when s.respelt is not null then 'respelt_label'
        end as value_fault,
        left(coalesce(s.stray, s.unlike_gold, s.respelt), 80) as written,
        case
            when s.role = 'predictions' then null
            when s.parent is not null and not s.is_empty and not coalesce(m.has_parent, false)
                then 'child_without_parent'
            when s.is_empty and s.is_required and coalesce(m.does_apply, s.parent is null)
                then 'missing_child'
            when s.lacks_gold then 'missing_gold'
        end as fault
    from placed_cells as c
    inner join doubtful_cells as s using (cell_no)
    left join met_conditions as m using (source_no, row_no, question_no)
    where
        coalesce(s.stray, s.unlike_gold, s.respelt, s.parent) is not null
        or s.is_required or s.lacks_gold
),

found as (
    select value_fault as fault, source_no, question, row_no, item_no, written as detail
    from judged_cells
    where value_fault is not null
    union all
    select j.fault, j.source_no, j.question, j.row_no, j.item_no, coalesce(r.rater, '') as detail
    from judged_cells as j
    left join raters as r using (rater_no)
    where j.fault is not null
)

select f.fault, f.source_no, f.question as subject, f.row_no, k.item_id, f.detail
from found as f
inner join item_keys as k using (item_no)
