-- Which label cells of the stored rows give no figure anything, and why?
-- Row: one such cell. A row of an item file without labels stands as one cell of no question.
-- Build: scratch
with asked as (
    select distinct source_no, question_no from distinct_label_cells
),

cell_tasks as (
    select cell_no, root_task_no
    from cell_labels
    group by cell_no, root_task_no
),

-- Of several reasons, the one with the lowest number is given.
reasons (source_no, row_no, question_no, reason_no, outcome) as (
    select f.source_no, f.row_no, a.question_no, 1, if(f.fault = 'missing_key', 'no id', 'repeated')
    from row_faults as f
    left join asked as a on f.source_no = a.source_no
    where f.fault = 'missing_key' or (f.fault = 'repeated_item' and a.source_no is null)
    union all
    select u.source_no, u.row_no, a.question_no, 2, 'unknown item'
    from unmatched_rows as u
    inner join asked as a on u.source_no = a.source_no
    inner join sources as s on u.source_no = s.source_no
    where s.role = 'predictions' and not u.is_known
    union all
    select c.source_no, c.row_no, s.question_no, 3, 'not asked'
    from placed_cells as c
    inner join cell_states as s using (cell_no)
    inner join questions as q using (question_no)
    left join met_conditions as m using (source_no, row_no, question_no)
    where q.n_conditions > 0 and s.role != 'predictions' and not coalesce(m.does_apply, false)
    union all
    select
        c.source_no, c.row_no, s.question_no, 4,
        case
            when s.is_empty then 'missing'
            when s.stray is null then 'skipped'
            else 'off the scale'
        end
    from placed_cells as c
    inner join cell_states as s using (cell_no)
    where s.cell_no not in (select t.cell_no from cell_tasks as t)
    union all
    select c.source_no, c.row_no, s.question_no, 5, 'repeated'
    from placed_cells as c
    inner join repeated_ratings as r using (source_no, row_no)
    inner join cell_tasks as t on c.cell_no = t.cell_no and r.task_no = t.root_task_no
    inner join cell_states as s on c.cell_no = s.cell_no
)

select
    source_no, row_no, question_no,
    min(reason_no) as reason_no, arg_min(outcome, reason_no) as outcome
from reasons
group by source_no, row_no, question_no
