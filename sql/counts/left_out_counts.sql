-- How many rows and label cells of each file were left out, and why? See row_ledger.
-- Row: one outcome in one table of one file. 'all' counts every label cell.
with widths as (
    select source_no, count(distinct question_no) as n_questions
    from distinct_label_cells
    group by source_no
),

stored_rows as not materialized (
    select o.source_no, o.row_no, o.file_no, o.record, o.lacks_path, w.n_questions
    from row_origins as o
    left join widths as w on o.source_no = w.source_no
    where o.is_counted
),

left_out as (
    select
        o.file_no, o.record, c.reason_no,
        if(o.lacks_path and c.outcome = 'missing', 'no such path', c.outcome) as outcome,
        if(c.question_no is null, 0, 1) as n_cells,
        1 as n_stored
    from left_out_cells as c
    inner join stored_rows as o using (source_no, row_no)
    union all
    select file_no, record, 0 as reason_no, outcome, n_cells, 0 as n_stored
    from dropped_rows
),

touched_records as (
    select
        file_no, record, sum(n_stored) as n_left_out,
        -- A row is put down to a gap only if it has no other reason.
        arg_min(outcome, concat(
            case outcome when 'not asked' then 2 when 'missing' then 1 else 0 end,
            reason_no, outcome
        )) as outcome
    from left_out
    group by file_no, record
),

-- A row of a file is used if anything that was stored from it is.
unused_records as (
    select t.file_no, t.outcome
    from touched_records as t
    left join stored_rows as s using (file_no, record)
    group by t.file_no, t.record, t.outcome, t.n_left_out
    having t.n_left_out = sum(if(s.row_no is null, 0, coalesce(s.n_questions, 1)))
),

tallied (file_no, outcome, n_rows, n_cells) as (
    select file_no, outcome, 1, 0 from unused_records
    union all
    select file_no, outcome, 0, n_cells from left_out
    union all
    select file_no, 'all', 0, n_cells from dropped_rows
    union all
    select file_no, 'all', 0, sum(coalesce(n_questions, 0)) from stored_rows
    group by file_no
)

select
    file_no, outcome, cast(sum(n_rows) as bigint) as n_rows, cast(sum(n_cells) as bigint) as n_cells
from tallied
group by file_no, outcome
