-- What can be said of each feature that predicts the label?
-- Row: one feature that is flagged, or a slice column whose rates differ by twice the margin.
-- .margin: fitted F1 less its floor, which accepted findings record; where F1 gains nothing, the
--   gain in balanced accuracy or else the spread of the rates
-- .systems: the reported systems that score under its held-out F1, joined by semicolons
-- .scores: its held-out scores in words. F1 is given where it is above its floor
with sizes as (
    select task, sum(n_items) as n_items
    from gold_counts
    where dimension = 'all'
    group by task
),

chosen as (
    select
        s.*, r.label, r.rates, r.spread,
        if(t.positive is null, 'macro_f1', 'f1') as metric,
        -- Guessing beats the best constant on macro F1, and scores what chance does.
        if(t.positive is null, greatest(s.floor_f1, s.chance), s.floor_f1) as f1_to_beat
    from shortcuts as s
    inner join tasks as t using (task)
    left join feature_spreads as r using (task, kind, feature)
    cross join settings as k
    where
        s.is_flagged
        or (
            s.kind = 'slice' and not s.is_by_design and s.p_value <= k.max_shortcut_p
            and r.spread >= 2 * k.min_shortcut_margin
        )
),

beaten as (
    select s.task, s.kind, s.feature, list(distinct k.system order by k.system) as systems
    from chosen as s
    -- A rule on some of the items cannot be set against a score on all of them.
    inner join sizes using (task, n_items)
    inner join known_scores as k using (task, metric)
    where
        k.dimension = 'all' and k.value + k.half_unit < s.held_out_f1
        and s.held_out_f1 > s.f1_to_beat
    group by s.task, s.kind, s.feature
)

select
    s.task, s.kind, s.feature, s.label, s.rates, s.n_items, s.is_flagged, s.balanced_accuracy,
    s.chance,
    array_to_string(b.systems, '; ') as systems,
    case
        when s.f1 - s.floor_f1 > 1e-9 then s.f1 - s.floor_f1
        when s.is_flagged then s.balanced_accuracy - s.chance
        else s.spread
    end as margin,
    concat(
        'balanced accuracy ', fixed(s.balanced_accuracy), ' (chance ', fixed(s.chance), ')',
        case
            when s.held_out_f1 - s.f1_to_beat >= 1e-3
                then concat(
                    if(s.metric = 'f1', ' and F1 ', ' and macro F1 '), fixed(s.held_out_f1),
                    ' (floor ', fixed(s.f1_to_beat), ')'
                )
        end,
        case
            when b.systems is not null then ', above ' || counted(len(b.systems), 'reported system')
        end
    ) as scores
from chosen as s
left join beaten as b using (task, kind, feature)
