-- How often would a system be right if its answers were a row or two out of step with gold?
-- Row: one shift in one tenth of a system's answers, in the order of the item file.
-- .tenth: which tenth, from 1
-- .shift: each answer is set against the gold label this many rows later
-- .n_right: answers that are right as they stand
-- .n_gained: answers that are right only with the shift
-- .n_lost: answers that are right only without it
with neighbours as (
    select
        task_no, rater_no, label_no, is_right,
        ntile(10) over in_order as tenth,
        lag(gold_no, 2) over in_order as second_before,
        lag(gold_no, 1) over in_order as first_before,
        lead(gold_no, 1) over in_order as first_after,
        lead(gold_no, 2) over in_order as second_after
    from scored_predictions
    window in_order as (partition by task_no, rater_no order by item_no)
),

alike as (
    select
        task_no, rater_no, tenth, is_right,
        label_no = second_before as fits_second_before,
        label_no = first_before as fits_first_before,
        label_no = first_after as fits_first_after,
        label_no = second_after as fits_second_after,
        count(*) as n_items
    from neighbours
    group by all
),

shifted as (
    select
        a.task_no, a.rater_no, a.tenth, k.shift, a.is_right, a.n_items,
        case k.shift
            when -2 then a.fits_second_before
            when -1 then a.fits_first_before
            when 1 then a.fits_first_after
            else a.fits_second_after
        end as does_fit
    from alike as a
    cross join (values (-2), (-1), (1), (2)) as k (shift)
)

select
    t.task,
    r.rater as system,
    cast(s.tenth as integer) as tenth,
    s.shift,
    cast(sum(s.n_items) as bigint) as n_items,
    cast(sum(if(s.is_right, s.n_items, 0)) as bigint) as n_right,
    cast(sum(if(s.does_fit and not s.is_right, s.n_items, 0)) as bigint) as n_gained,
    cast(sum(if(s.is_right and not s.does_fit, s.n_items, 0)) as bigint) as n_lost
from shifted as s
inner join tasks as t using (task_no)
inner join raters as r using (rater_no)
group by t.task, r.rater, s.tenth, s.shift
