-- Which systems' answers would fit gold far better with labels exchanged, or rows shifted?
-- Row: one such system on one task, with the repair that gains most.
-- Formula: a label moves if most of its items get one other answer, which is rare elsewhere and
-- does not stand for its own label. A shift is tried from each tenth of the rows to the end. The
-- answers gained must outnumber those lost, by a sign test corrected for all that was tried.
-- .kind: labels or rows
-- .repair: the change, in words
-- .repaired_accuracy: the accuracy with that change
with cells as (
    select
        task, system, gold, predicted, n_items,
        sum(n_items) over (partition by task, system) as n_all,
        sum(n_items) over (partition by task, system, gold) as n_gold,
        sum(n_items) over (partition by task, system, predicted) as n_said,
        sum(if(gold = predicted, n_items, 0)) over (partition by task, system) / n_all as accuracy,
        sum(if(gold = predicted, n_items, 0)) over (partition by task, system, predicted) as n_right
    from system_confusion
    where dimension = 'all'
),

usual_answers as (
    select * from cells
    where 2 * n_items > n_gold
    -- Of the labels that usually get one answer, the answer stands for its own, or the commonest.
    qualify
        row_number() over (
            partition by task, system, predicted
            order by gold = predicted desc, n_items desc, gold asc
        ) = 1
),

repairs as (
    select
        u.task, u.system,
        'labels' as kind,
        first_few(
            list(
                format('"{}" read as "{}"', u.predicted, u.gold)
                order by u.n_items desc, u.gold asc
            ),
            3, count(*)
        ) as repair,
        max(u.accuracy) as accuracy,
        max(u.n_all) as n_all,
        sum(u.n_items) as n_gained,
        sum(u.n_right) as n_lost,
        -- Each label that moves could have gone to any other.
        count(*) * ln(max(z.n_labels)) as log_n_tried
    from usual_answers as u
    inner join tasks using (task)
    inner join task_sizes as z using (task_no)
    where
        u.gold != u.predicted and u.n_items >= 3
        and u.n_items / u.n_gold - ratio(u.n_said - u.n_items, u.n_all - u.n_gold) >= 0.3
        -- The answer must go with the label beyond chance, or a lopsided guesser would pass.
        and u.n_items - u.n_gold * u.n_said / u.n_all > 3 * sqrt(
            u.n_gold * (1 - u.n_gold / u.n_all) * u.n_said / u.n_all * (1 - u.n_said / u.n_all)
        )
    group by u.task, u.system
    having count(*) > 1 and n_gained - n_lost >= 0.02 * max(u.n_all)
    union all
    select
        task, system,
        'rows' as kind,
        format(
            'each answer{} moved {} {}',
            if(tenth > 1, format(' in the last {}% of the items', 110 - 10 * tenth), ''),
            counted(abs(shift), 'row'), if(shift > 0, 'down', 'up')
        ) as repair,
        sum(n_right) over whole / sum(n_items) over whole as accuracy,
        sum(n_items) over whole as n_all,
        sum(s.n_gained) over onwards as n_gained,
        sum(s.n_lost) over onwards as n_lost,
        ln(40) as log_n_tried
    from shift_counts as s
    window
        whole as (partition by task, system, shift),
        onwards as (partition by task, system, shift order by tenth desc)
)

select
    r.task, r.system, r.kind, r.repair, r.accuracy,
    r.accuracy + (r.n_gained - r.n_lost) / r.n_all as repaired_accuracy
from repairs as r
cross join (select count(distinct concat(task, '/', system)) as n_systems from cells) as k
left join design_effects as d
    on r.task = d.task and r.system = d.subject and d.dimension = 'all' and d.quantity = 'accuracy'
where
    r.n_gained >= 2 * r.n_lost and r.n_gained - r.n_lost >= 0.01 * r.n_all
    and r.n_gained - r.n_lost > sqrt(
        (r.n_gained + r.n_lost) * if(r.kind = 'labels', coalesce(d.design_effect, 1), 1)
        * (2 * (ln(k.n_systems) + r.log_n_tried) + 2.9 * 2.9)
    )
qualify
    row_number() over (
        partition by r.task, r.system order by repaired_accuracy desc, r.kind asc, r.repair asc
    ) = 1
