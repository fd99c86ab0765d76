-- Which classes does a split lack?
-- Row: one class that has items, and none in one part of the release. Splits with one purpose, such
-- as train_a and train_b, are one part.
-- Formula: a random split misses all n items of a class with a chance of at most (1 - share)^n. The
-- p-value is that times the number of classes and parts (Bonferroni).
-- .splits: the part's splits
-- .n_label: the class's items in the other parts
-- .n_classes: the task's classes that have items
with tallied as (
    select g.task, p.part, p.split, g.label, g.n_items
    from gold_counts as g
    inner join split_parts as p using (dimension, slice)
),

parts as (
    select
        task, part,
        string_agg(distinct split, ' or ' order by split) as splits,
        sum(n_items) / sum(sum(n_items)) over (partition by task) as share
    from tallied
    group by task, part
),

classes as (
    select
        task, label,
        cast(sum(n_items) as bigint) as n_label,
        count(*) over (partition by task) as n_classes
    from tallied
    group by task, label
),

tested as (
    select
        p.task, p.part, p.splits, c.label, c.n_label, c.n_classes,
        least(power(1 - p.share, c.n_label) * count(*) over (), 1) as p_value
    from parts as p
    inner join classes as c using (task)
)

select t.* from tested as t
anti join tallied using (task, part, label)
