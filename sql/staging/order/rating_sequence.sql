-- How did each annotator's positive rate run, in the order in which they worked?
-- Row: one rating of a binary task that has an order.
-- Build: scratch
with numbered as (
    select
        task_no, rater_no, item_no, is_positive, reference_positive,
        is_positive - reference_positive as gap,
        is_positive - peers_positive as peer_gap,
        row_number() over (partition by task_no, rater_no order by order_key, item_no) as position
    from referenced_ratings
    where order_key is not null and is_positive is not null and rater_no != nobody()
)

select
    task_no, rater_no, item_no, position, gap,
    gap - lag(gap) over (partition by task_no, rater_no order by position) as gap_step,
    count(*) over (partition by task_no, rater_no) as n_items,
    sum(is_positive) over so_far as n_positive,
    count(gap) over so_far as n_compared,
    sum(reference_positive) over so_far as reference_sum,
    coalesce(sum(gap) over so_far, 0) as gap_sum,
    coalesce(sum(coalesce(peer_gap, gap)) over so_far, 0) as peer_gap_sum,
    coalesce(sum(power(coalesce(peer_gap, gap), 2)) over so_far, 0) as peer_gap_squares
from numbered
window so_far as (partition by task_no, rater_no order by position)
