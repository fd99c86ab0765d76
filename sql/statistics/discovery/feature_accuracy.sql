-- How well does each feature predict the labels of items that it has not seen, at any base rate?
-- Row: one feature that varies, for one task whose labels vary.
-- Formula: each fold is predicted from the other four. A value predicts the label that has the
-- largest share of its items there, and an unseen value the commonest label. Balanced accuracy is
-- the mean of the labels' recalls (Brodersen et al. 2010). Its standard error counts each shared
-- text once, and is never under that of guessing, as a rare label can be all hits by luck.
-- .balanced_accuracy: the mean recall of the labels, held out
-- .chance: what any constant or random answer scores: one over the number of labels
-- .is_beyond_chance: whether it exceeds chance, at about 0.2% for all features of its sort together
with counts as (
    select * from feature_counts
    union all
    select * from order_counts
),

seen as (
    select
        c.task, c.kind, c.feature, f.left_out, c.value, c.label,
        sum(c.n_items) as n_seen,
        sum(n_seen) over (partition by c.task, c.kind, c.feature, f.left_out, c.label) as n_label
    from counts as c
    inner join (select unnest(range(5)) as left_out) as f on c.fold != f.left_out
    group by c.task, c.kind, c.feature, f.left_out, c.value, c.label
),

rules as (
    select
        task, kind, feature, value,
        left_out as fold,
        first(label order by n_seen / n_label desc, label asc) as predicted
    from seen
    group by task, kind, feature, value, left_out
),

labels as (
    select task, kind, feature, label, sum(n_items) as n_label
    from counts
    group by task, kind, feature, label
),

fallbacks as (
    select task, kind, feature, first(label order by n_label desc, label asc) as commonest
    from labels
    group by task, kind, feature
),

varied as (
    select task, kind, feature from counts
    group by task, kind, feature
    having min(value) != max(value) and min(label) != max(label)
),

recalls as (
    select
        c.task, c.kind, c.feature,
        mean_by(if(c.label = coalesce(r.predicted, f.commonest), 1, 0), c.n_items) as recall,
        greatest(sum(c.n_independent), 1) as n_evidence,
        1 / count(*) over (partition by c.task, c.kind, c.feature) as chance
    from counts as c
    inner join varied using (task, kind, feature)
    inner join fallbacks as f using (task, kind, feature)
    left join rules as r using (task, kind, feature, value, fold)
    group by c.task, c.kind, c.feature, c.label
),

scored as (
    select
        task, kind, feature,
        avg(recall) as balanced_accuracy,
        chance,
        sqrt(sum(greatest(recall * (1 - recall), chance * (1 - chance)) / n_evidence))
        / count(*) as se
    from recalls
    group by task, kind, feature, chance
)

select
    *,
    -- A rule can point either way, so each feature is two tests.
    balanced_accuracy - chance
    >= se * sqrt(2 * ln(2 * count(*) over (partition by kind = 'order')) + 2.9e0 * 2.9e0)
        as is_beyond_chance
from scored
