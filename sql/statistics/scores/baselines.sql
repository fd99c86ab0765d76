-- What would a trivial predictor score?
-- Row: one predictor in one slice: always:LABEL, majority (the slice's commonest label),
-- random:uniform, or random:prior (guessing at the slice's own rates).
-- Formula: the scores of the expected confusion matrix. Macro F1 averages over the labels that
-- occur in gold or are predicted.
-- Null: precision, recall and f1 without a positive label, or with nothing to divide by.
-- .n_items: items with a gold label
with labels as (
    select
        *,
        count(*) over whole as n_labels,
        sum(if(n_label > 0, 1, 0)) over whole as n_present,
        max(case when is_positive then rate end) over whole as base_rate,
        max(case when is_positive then label end) over whole as positive,
        row_number() over (partition by task, dimension, slice order by n_label desc, label_no asc)
        = 1 as is_majority
    from base_rates
    window whole as (partition by task, dimension, slice)
),

guesses as (
    select
        l.*,
        if(k.kind = 'always:', concat(k.kind, l.label), k.kind) as predictor,
        case k.kind
            when 'always:' then 1
            when 'majority' then if(l.is_majority, 1, 0)
            when 'random:uniform' then ratio(1, l.n_labels)
            else l.rate
        end as share
    from labels as l
    cross join (values ('always:'), ('majority'), ('random:uniform'), ('random:prior')) as k (kind)
),

summed as (
    select
        task, dimension, slice, predictor,
        max(n_items) as n_items,
        max(base_rate) as base_rate,
        sum(case when is_positive then share when positive is not null then 0 end)
            as positive_share,
        sum(guesser_f1(rate, share)) as f1_sum,
        max(n_present) + count(*) filter (where n_label = 0 and share > 0) as n_scored,
        sum(rate * share) as accuracy
    from guesses
    group by task, dimension, slice, predictor
)

select
    task, dimension, slice, predictor, n_items,
    case when positive_share > 0 then base_rate end as precision,
    case when base_rate > 0 then positive_share end as recall,
    guesser_f1(base_rate, positive_share) as f1,
    ratio(f1_sum, n_scored) as macro_f1,
    accuracy
from summed
