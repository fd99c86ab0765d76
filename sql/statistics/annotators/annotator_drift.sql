-- At which item does an annotator's drift from the reference first show?
-- Row: one annotator with ordered ratings.
-- Formula: the first alarm in drift_alarms. Without gold, or with gold that the ratings made, a
-- late alarm counts only if the annotator's own rate made up most of the move, so that one person's
-- drift is not charged to their peers.
-- Null: the last four columns, if no drift shows.
-- .n_items: ordered ratings
-- .annotator_rate: their positive rate over all of them
-- .direction: high or low
-- .onset: the position from which the gap built up
-- .position: the position at which it first shows
with firsts as (
    select a.*
    from drift_alarms as a
    inner join tasks as t using (task_no)
    cross join settings as s
    left join gold_origins as o on t.task = o.task
    where
        (t.has_gold and o.origin is null) or a.onset <= s.min_items
        or a.direction * (2 * a.own_shift - a.gap_shift) > 0
    qualify row_number() over (partition by a.task_no, a.rater_no order by a.position) = 1
),

totals as (
    select task_no, rater_no, max(position) as n_items, max(n_positive) as n_positive
    from running_counts
    group by task_no, rater_no
)

select
    t.task,
    r.rater as annotator,
    c.n_items,
    ratio(c.n_positive, c.n_items) as annotator_rate,
    case f.direction when 1 then 'high' when -1 then 'low' end as direction,
    f.onset, f.position, k.item_id
from totals as c
inner join tasks as t using (task_no)
inner join raters as r using (rater_no)
left join firsts as f on c.task_no = f.task_no and c.rater_no = f.rater_no
left join item_keys as k using (item_no)
