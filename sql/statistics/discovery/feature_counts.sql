-- How do the gold labels fall over each value of each feature?
-- Row: one value and label in one of five folds. Items that share a text share a fold.
-- Needs: shortcuts
-- Build: stored
-- .value: the feature's value
-- .fold: 0 to 4
-- .n_independent: the items left when each shared text counts once
with labelled as (
    select g.task_no, g.gold_no, f.kind, f.feature, f.value, f.fold, f.is_representative
    from item_features as f
    inner join item_gold as g using (item_no)
    inner join tasks as t using (task_no)
    where t.is_primary
    union all
    select task_no, gold_no, 'words' as kind, feature, value, fold, is_representative
    from field_guesses
)

select
    l.task, f.kind, f.feature, f.value, f.fold, l.label,
    count(*) as n_items,
    count(*) filter (where f.is_representative) as n_independent
from labelled as f
inner join task_labels as l on f.task_no = l.task_no and f.gold_no = l.label_no
group by all
