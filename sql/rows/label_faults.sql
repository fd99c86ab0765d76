-- Which label cells are off the scale, or break the taxonomy?
-- Row: one fault in one cell.
with spelling_states as (
    select
        v.spelling_no,
        v.source_no,
        q.question_no,
        q.question,
        q.parent,
        q.is_required,
        q.separator is null and q.n_conditions = 0 as is_always_asked,
        bool_and(v.is_empty) as is_empty,
        min(v.written) filter (where v.label is null and not v.is_empty and not v.is_unscored)
            as stray
    from spelling_values as v
    inner join questions as q on v.question_no = q.question_no
    group by all
),

doubtful as (
    select * from spelling_states
    where
        stray is not null or parent is not null or is_required
        or (is_empty and is_always_asked and source_no = 0)
),

judged as (
    select
        c.source_no,
        c.row_no,
        c.item_no,
        c.rater_no,
        s.question,
        s.stray,
        case
            when c.source_no >= 2 then null
            when s.parent is not null and not s.is_empty and not coalesce(m.has_parent, false)
                then 'child_without_parent'
            when s.is_empty and s.is_required and coalesce(m.does_apply, s.parent is null)
                then 'missing_child'
            when s.is_empty and s.is_always_asked and c.source_no = 0 then 'missing_gold'
        end as fault
    from placed_cells as c
    inner join doubtful as s on c.spelling_no = s.spelling_no
    left join met_conditions as m
        on c.source_no = m.source_no and c.row_no = m.row_no and s.question_no = m.question_no
),

found as (
    select 'off_scale' as fault, source_no, question, row_no, item_no, left(stray, 80) as detail
    from judged
    where stray is not null
    union all
    select j.fault, j.source_no, j.question, j.row_no, j.item_no, coalesce(r.rater, '') as detail
    from judged as j
    left join raters as r on j.rater_no = r.rater_no
    where j.fault is not null
)

select f.fault, f.source_no, f.question as subject, f.row_no, k.item_id, f.detail
from found as f
inner join item_keys as k on f.item_no = k.item_no
