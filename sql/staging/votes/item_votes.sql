-- What did gold and the annotators say about each item?
-- Row: one item and task. The views `ratings` and `gold_labels` spell it out.
-- Build: stored
-- Needs: rows
-- Batch: item_no
-- .gold_no: the label that the gold file gives
-- .ballots: the ratings, each made by the macro `ballot`
select
    task_no, item_no,
    max(combination_no) as combination_no,
    max(label_no) filter (where role = 'gold') as gold_no,
    count(*) filter (where role = 'annotations') as n_ratings,
    unordered_checksum(case when role = 'annotations' then label_no end) as pattern_no,
    list(ballot(rater_no, label_no)) filter (where role = 'annotations') as ballots
from answers
where role != 'predictions'
group by task_no, item_no
