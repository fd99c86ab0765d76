-- When did each annotator's gap from the reference first outgrow chance?
-- Row: one annotator and direction that raised an alarm.
-- Formula: Page's CUSUM of the gaps with a slack of 0.15. The alarm level is
-- variance / 0.3 * ln(100 * all ordered ratings), with the variance from successive differences.
-- A run of hard items parts everyone from gold, and is noisier. So a second CUSUM, of the gaps g
-- from their peers, must pass that logarithm too. Its steps, 0.8 g - 0.32 g^2, allow for noise.
-- Build: stored
-- Needs: rows
-- .direction: 1 for more positives than the reference, -1 for fewer
-- .onset: the position from which the gap built up
-- .own_shift: their positive rate from the onset on, less their rate before it
-- .gap_shift: the same difference for their gap from the reference
with levels as (
    select
        task_no, rater_no,
        max(n_positive) as n_positive,
        sum(gap) as gap_sum,
        ln(100 * sum(count(*)) over (partition by task_no)) as log_odds,
        greatest(coalesce(avg(gap_step * gap_step) / 2, 0), 0.1) / 0.3 * log_odds as alarm_level
    from rating_sequence
    group by task_no, rater_no
),

walks as (
    select
        s.*, d.direction,
        d.direction * s.gap_sum - 0.15 * s.n_compared as height,
        0.8 * d.direction * s.peer_gap_sum - 0.32 * s.peer_gap_squares as peer_height
    from rating_sequence as s
    cross join (values (1), (-1)) as d (direction)
),

climbs as (
    select
        *,
        height - least(0, min(height) over so_far) as climb,
        peer_height - least(0, min(peer_height) over so_far) as peer_climb
    from walks
    window so_far as (partition by task_no, rater_no, direction order by position)
),

alarms as (
    select
        c.task_no, c.rater_no, c.direction,
        min(c.position) as position,
        arg_min(c.item_no, c.position) as item_no,
        max(c.n_items) as n_items,
        max(l.n_positive) as n_positive,
        max(l.gap_sum) as gap_sum
    from climbs as c
    inner join levels as l using (task_no, rater_no)
    where c.climb > l.alarm_level
    group by c.task_no, c.rater_no, c.direction
    having max(c.peer_climb) > max(l.log_odds)
)

select
    a.task_no, a.rater_no, a.direction, a.position, a.item_no,
    coalesce(max(c.position), 0) + 1 as onset,
    ratio(a.n_positive - max(c.n_positive), a.n_items - max(c.position))
    - ratio(max(c.n_positive), max(c.position)) as own_shift,
    ratio(a.gap_sum - arg_max(c.gap_sum, c.position), a.n_items - max(c.position))
    - ratio(arg_max(c.gap_sum, c.position), max(c.position)) as gap_shift
from alarms as a
left join climbs as c
    on
        a.task_no = c.task_no and a.rater_no = c.rater_no and a.direction = c.direction
        and a.position > c.position and c.climb = 0
group by
    a.task_no, a.rater_no, a.direction, a.position, a.item_no, a.n_items, a.n_positive, a.gap_sum
