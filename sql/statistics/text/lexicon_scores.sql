-- How well does "the lexicon fires" predict the positive label?
-- Row: one lexicon in one slice, over the items that have text and a gold label. With several
-- lexicons, '(any)' combines them.
-- Null: the scores, without a positive label or with nothing to divide by.
-- .floor_f1: the F1 of always answering positive on those items
with lexicons as (
    select distinct lexicon from lexicon_terms
    union all
    select '(any)' as lexicon from lexicon_terms
    having count(distinct lexicon) > 1
),

texts as (
    select
        c.task, c.dimension, c.slice, t.positive,
        cast(sum(c.n_texts) as bigint) as n_texts,
        sum(c.n_texts * cast(c.label = t.positive as integer)) as n_positives
    from text_counts as c
    inner join tasks as t using (task)
    group by c.task, c.dimension, c.slice, t.positive
),

tallied as (
    select
        x.task, x.dimension, x.slice, l.lexicon, x.n_texts, x.n_positives,
        cast(coalesce(sum(h.n_hits), 0) as bigint) as n_hits,
        case
            when
                x.positive is not null
                then cast(sum(if(h.label = x.positive, h.n_hits, 0)) as bigint)
        end as tp
    from texts as x
    cross join lexicons as l
    left join lexicon_counts as h using (task, dimension, slice, lexicon)
    group by x.task, x.dimension, x.slice, l.lexicon, x.n_texts, x.n_positives, x.positive
)

select
    task, dimension, slice, lexicon, n_texts, n_hits, tp,
    ratio(tp, n_hits) as precision,
    ratio(tp, n_positives) as recall,
    f1_score(tp, n_hits - tp, n_positives - tp) as f1,
    guesser_f1(ratio(n_positives, n_texts), 1) as floor_f1
from tallied
