-- What did gold and the annotators say about each item?
-- Row: one item and task. The views `ratings` and `gold_labels` spell it out.
-- Batch: item_no
-- .gold_no: the label that the gold file gives
-- .ballots: one number for each rating: rater_no * n_labels + label_no
with gathered as (
    select
        task_no,
        item_no,
        max(cell_no) as cell_no,
        max(label_no) filter (where source_no = 0) as gold_no,
        count(*) filter (where source_no = 1) as n_ratings,
        max(token_capacity) as token_capacity,
        sum(token) filter (where source_no = 1) as token_sum,
        min(row_no) filter (where source_no = 1) as first_row_no,
        list(rater_no * n_labels + label_no) filter (where source_no = 1) as ballots
    from answers
    where source_no < 2
    group by task_no, item_no
)

select
    task_no,
    item_no,
    cell_no,
    gold_no,
    n_ratings,
    -- Items with the same vote counts share a profile, unless a count could overflow its field.
    case
        when n_ratings = 0 then 0
        when n_ratings < token_capacity then cast(token_sum as bigint)
        else -1 - first_row_no
    end as profile_no,
    ballots
from gathered
