-- How well is the label predicted by one slice column, or one surface feature of the text?
-- Row: one feature that varies, for one task.
-- Formula: a feature is judged by the balanced accuracy in feature_accuracy. F1, which can be set
-- beside a paper's scores, is that of the rule in feature_rules; macro F1 without a positive label.
-- The p-value is a permutation test's, times the number of features tried (Bonferroni).
-- .kind: slice; text (its surface); field (one field's surface); words (of one field); or pair (two
--   fields compared)
-- .rule: the values that the rule calls positive
-- .f1: the rule's F1 on the items that it was fitted to
-- .held_out_f1: its F1 over five folds, each predicted from the other four
-- .floor_f1: the best F1 of a constant answer on the same items
-- .is_by_design: whether the manifest says that this column is tied to the labels
-- .is_flagged: whether its held-out balanced accuracy clearly exceeds chance, and by
--   min_shortcut_margin, with a p-value within max_shortcut_p
with guesses as (
    select c.task, c.kind, c.feature, f.is_held_out, c.label, r.predicted, c.n_items
    from feature_counts as c
    cross join (values (true), (false)) as f (is_held_out)
    left join feature_rules as r
        on
            c.task = r.task and c.kind = r.kind and c.feature = r.feature and c.value = r.value
            and r.left_out = if(f.is_held_out, c.fold, -1)
),

sides as (
    select
        task, kind, feature, is_held_out,
        unnest([label, predicted]) as class,
        unnest([if(label = predicted, n_items, 0), 0]) as tp,
        unnest([0, if(label = predicted, 0, n_items)]) as fp,
        unnest([if(label = predicted, 0, n_items), 0]) as fn
    from guesses
),

classes as (
    select
        task, kind, feature, is_held_out, class,
        f1_score(sum(tp), sum(fp), sum(fn)) as f1,
        sum(tp + fn) as n_class,
        sum(sum(tp + fn)) over (partition by task, kind, feature, is_held_out) as n_all
    from sides
    where class is not null
    group by task, kind, feature, is_held_out, class
),

scored as (
    select
        c.task, c.kind, c.feature,
        cast(max(c.n_all) as bigint) as n_items,
        avg(c.f1) filter (where not c.is_held_out) as f1,
        avg(c.f1) filter (where c.is_held_out) as held_out_f1,
        max(guesser_f1(ratio(c.n_class, c.n_all), 1)) / count(distinct c.class) as floor_f1
    from classes as c
    inner join tasks as t using (task)
    where c.class = t.positive or t.positive is null
    group by c.task, c.kind, c.feature
),

rules as (
    select
        r.task, r.kind, r.feature,
        coalesce(
            first_few(
                list(r.value order by r.value) filter (where r.predicted = t.positive), 3,
                count(*) filter (where r.predicted = t.positive)
            ),
            ''
        ) as rule
    from feature_rules as r
    inner join tasks as t using (task)
    where r.left_out = -1
    group by r.task, r.kind, r.feature
    having count(*) > 1
)

select
    s.task, s.feature, s.kind,
    nullif(r.rule, '') as rule,
    s.n_items, s.f1, s.held_out_f1, s.floor_f1,
    case when p.p_value is not null then least(p.p_value * count(*) over (), 1) end as p_value,
    coalesce(d.is_tied_to_labels, false) as is_by_design,
    coalesce(
        p.p_value * count(*) over () <= k.max_shortcut_p
        and a.is_beyond_chance
        and a.balanced_accuracy - a.chance >= k.min_shortcut_margin
        and not is_by_design,
        false
    ) as is_flagged,
    a.balanced_accuracy, a.chance
from scored as s
inner join rules as r using (task, kind, feature)
cross join settings as k
left join feature_accuracy as a using (task, kind, feature)
left join feature_tests as p using (task, kind, feature)
left join dimensions as d on s.kind = 'slice' and s.feature = d.dimension
