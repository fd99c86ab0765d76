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
        max(case when source_no = 0 then label_no end) as gold_no,
        max(token_capacity) as token_capacity,
        sum(case when source_no = 1 then token else 0 end) as token_sum,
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
    cast(coalesce(array_length(ballots), 0) as bigint) as n_ratings,
    -- Items with the same vote counts share a profile. Where a count could overflow its field, the
    -- item gets a negative number of its own.
    case
        when coalesce(array_length(ballots), 0) < token_capacity then cast(token_sum as bigint)
        when item_no < 0 then 2 * cast(item_no as bigint)
        else -1 - 2 * cast(item_no as bigint)
    end as profile_no,
    ballots
from gathered
