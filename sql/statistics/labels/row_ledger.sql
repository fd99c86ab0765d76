-- What became of every row and label cell of each input file?
-- Row: one outcome in one file. A file's rows add up to all that it holds besides its header, and
-- a row is used if any label on it is.
-- .outcome: used, above the header, blank, repeated header, skipped, no id, repeated, missing,
--   not asked (a conditional column that does not apply), off the scale, no such path, unknown item
--   or unknown annotator
-- .n_rows: rows, or a JSON file's records
-- .n_cells: label cells; in a file of vote counts, votes
with counted as (
    select file, outcome, n_rows, 0 as n_cells from file_rows
    union all
    select f.file, c.outcome, c.n_rows, c.n_cells
    from left_out_counts as c
    inner join files as f using (file_no)
),

signed_counts as (
    select file, if(outcome = 'all', 'used', outcome) as outcome, n_rows, n_cells from counted
    union all
    select file, 'used' as outcome, -n_rows as n_rows, -n_cells as n_cells from counted
    where outcome != 'all'
)

select
    file, outcome,
    cast(sum(c.n_rows) as bigint) as n_rows, cast(sum(c.n_cells) as bigint) as n_cells
from signed_counts as c
group by file, outcome
having outcome = 'used' or sum(c.n_rows) > 0 or sum(c.n_cells) > 0
