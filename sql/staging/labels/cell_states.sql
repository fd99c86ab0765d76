-- What is amiss with each distinct cell, if anything?
-- Row: one distinct cell.
-- Build: scratch
-- .stray: a value that is off the scale
-- .respelt: a value that its column more often spells another way
-- .unlike_gold: where no labels are declared, a rating that gold never gives
with found_labels as (
    select question_no, label, bool_or(role = 'gold') as is_in_gold
    from cell_values
    where role != 'predictions'
    group by question_no, label
),

spellings as (
    select v.source_no, v.question_no, v.written
    from cell_values as v
    inner join distinct_label_cells as c using (cell_no)
    where v.label is not null and as_number(v.written) is null
    group by v.source_no, v.question_no, v.written
    qualify row_number() over (
        partition by v.source_no, v.question_no, label_key(v.written)
        order by sum(c.n_cells) desc, v.written asc
    ) > 1
),

judged_values as (
    select
        v.*, s.written as respelt,
        q.is_open and q.scale = 'nominal' as takes_any,
        f.is_in_gold,
        max(f.is_in_gold) over (partition by v.question_no) as has_gold
    from cell_values as v
    inner join questions as q on v.question_no = q.question_no
    left join found_labels as f on v.question_no = f.question_no and v.label = f.label
    left join spellings as s
        on v.source_no = s.source_no and v.question_no = s.question_no and v.written = s.written
)

select
    cell_no, role, question_no,
    bool_and(is_empty) as is_empty,
    bool_or(is_unscored) as is_unscored,
    min(written) filter (
        where not is_empty and not is_unscored
        and (label is null or (takes_any and is_in_gold is null))
    ) as stray,
    min(respelt) as respelt,
    min(written) filter (where role = 'annotations' and takes_any and has_gold and not is_in_gold)
        as unlike_gold
from judged_values
group by cell_no, role, question_no
