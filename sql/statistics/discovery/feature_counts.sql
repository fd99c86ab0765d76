-- How do the gold labels fall over each value of each feature?
-- Row: one value and label in one of five folds. Items that share a text share a fold.
-- Needs: shortcuts
-- Build: stored
-- .value: the feature's value
-- .fold: 0 to 4
-- .n_independent: the items left when each shared text counts once
select
    l.task, f.kind, f.feature, f.value, c.fold, l.label,
    count(*) as n_items,
    count(*) filter (where c.is_representative) as n_independent
from item_features as f
inner join text_clusters as c using (item_no)
inner join item_gold as g on f.item_no = g.item_no
inner join tasks as t using (task_no)
inner join task_labels as l on g.task_no = l.task_no and g.gold_no = l.label_no
where t.is_primary
group by all
