-- Which label should each value of a feature predict?
-- Row: one value, learnt with one fold left out (-1 leaves none out). A binary rule calls the
-- values with the highest rates positive, as far as that raises F1; any other rule gives each value
-- its commonest label.
-- .left_out: the fold that the rule did not see
-- .value: the feature's value
-- .predicted: the label that the rule gives
with seen as (
    select c.task, c.kind, c.feature, f.left_out, c.value, c.label, sum(c.n_items) as n_items
    from feature_counts as c
    inner join (select unnest(range(-1, 5)) as left_out) as f on c.fold != f.left_out
    group by all
),

tallied as (
    select
        s.task, s.kind, s.feature, s.left_out, s.value, t.positive,
        first(s.label order by s.n_items desc, s.label asc) as commonest,
        sum(s.n_items) as n_value,
        sum(if(s.label = t.positive, s.n_items, 0)) as n_positives
    from seen as s
    inner join tasks as t using (task)
    group by all
),

swept as (
    select
        *,
        n_positives / n_value as rate,
        f1_score(
            sum(n_positives) over so_far,
            sum(n_value - n_positives) over so_far,
            sum(n_positives) over whole - sum(n_positives) over so_far
        ) as f1
    from tallied
    window
        whole as (partition by task, kind, feature, left_out),
        so_far as (whole order by n_positives / n_value desc)
)

select
    s.task, s.kind, s.feature, s.left_out, s.value,
    case
        when s.positive is null then s.commonest
        when
            s.rate >= first_value(s.rate)
                over (
                    partition by s.task, s.kind, s.feature, s.left_out
                    order by s.f1 desc, s.rate desc
                )
            then s.positive
        else l.label
    end as predicted
from swept as s
left join task_labels as l on s.task = l.task and s.positive != l.label
