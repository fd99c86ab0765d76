-- Which label do the words of one field point to, with the other fields hidden?
-- Row: one public field of one item in folds 3 and 4, for one task. The words are learnt from the
-- other three folds alone, so that a test of the guesses is a test on fresh items.
-- Formula: a word is telling if its excess in a label is 3 standard errors. The guess is the label
-- whose telling words have the largest sum of squared excesses (partial input: Poliak et al. 2018).
-- Needs: shortcuts
with labelled as (
    select f.*, g.task_no, g.gold_no
    from field_texts as f
    inner join item_gold as g using (item_no)
    inner join tasks as t using (task_no)
    where t.is_primary and not f.is_gated
),

words as not materialized (
    select * exclude (text), unnest(list_distinct(plain_words(text))) as word from labelled
),

totals as (
    select
        task_no, field_no, gold_no,
        sum(count(*)) over (partition by task_no, field_no) as n_all,
        count(*) / n_all as base_rate
    from labelled
    where fold < 3 and is_representative
    group by task_no, field_no, gold_no
),

uses as (
    select
        task_no, field_no, gold_no, word,
        count(*) as n_label,
        sum(count(*)) over (partition by task_no, field_no, word) as n_texts
    from words
    where fold < 3 and is_representative
    group by task_no, field_no, gold_no, word
),

telling as (
    select
        u.task_no, u.field_no, u.gold_no, u.word,
        ratio(
            u.n_label - u.n_texts * t.base_rate,
            sqrt(u.n_texts * (1 - u.n_texts / t.n_all) * t.base_rate * (1 - t.base_rate))
        ) as z
    from uses as u
    inner join totals as t using (task_no, field_no, gold_no)
    where u.n_texts >= 5 and z >= 3
),

guesses as (
    select w.task_no, w.field_no, w.item_no, t.gold_no as guess_no
    from words as w
    inner join telling as t using (task_no, field_no, word)
    where w.fold >= 3
    group by w.task_no, w.field_no, w.item_no, t.gold_no
    qualify
        row_number() over (
            partition by w.task_no, w.field_no, w.item_no
            order by round(sum(t.z * t.z), 6) desc, t.gold_no asc
        ) = 1
)

select
    f.task_no, f.item_no, f.gold_no, f.fold, f.is_representative,
    concat('words in ', f.field) as feature,
    coalesce('points to ' || l.label, 'no telling word') as value
from labelled as f
left join guesses as g using (task_no, field_no, item_no)
left join task_labels as l on f.task_no = l.task_no and g.guess_no = l.label_no
where f.fold >= 3
