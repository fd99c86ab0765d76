-- Which words are most over-represented in each label?
-- Row: one of the 200 leading words for one label, among words in at least five public texts.
-- Each shared text counts once.
-- Needs: shortcuts
-- Build: stored
-- .n_texts: texts that have the word
-- .n_label: those with the label
-- .n_all: all texts
-- .n_all_label: those with the label
-- .n_tests: word and label pairs tried
-- .z: the standardised excess of n_label over chance
with texts as (
    select x.text, g.task_no, g.gold_no
    from item_texts as x
    inner join text_clusters as c using (item_no)
    inner join item_gold as g on x.item_no = g.item_no
    inner join tasks as t using (task_no)
    where not x.is_gated and c.is_representative and t.is_primary
),

totals as (
    select
        task_no, gold_no,
        count(*) as n_all_label,
        sum(count(*)) over (partition by task_no) as n_all
    from texts
    group by task_no, gold_no
),

uses as (
    select
        task_no, gold_no, word,
        count(*) as n_label,
        sum(count(*)) over (partition by task_no, word) as n_texts
    from (
        select task_no, gold_no, unnest(list_distinct(plain_words(text))) as word from texts
    ) as words
    group by task_no, gold_no, word
)

select
    l.task, l.label, u.word,
    cast(u.n_texts as bigint) as n_texts,
    u.n_label,
    cast(t.n_all as bigint) as n_all,
    t.n_all_label,
    count(distinct u.word) over (partition by u.task_no) * l.n_labels as n_tests,
    ratio(
        u.n_label - u.n_texts * t.n_all_label / t.n_all,
        sqrt(
            u.n_texts
            * (1 - u.n_texts / t.n_all)
            * t.n_all_label
            / t.n_all
            * (1 - t.n_all_label / t.n_all)
        )
    ) as z
from uses as u
inner join totals as t using (task_no, gold_no)
inner join task_labels as l on u.task_no = l.task_no and u.gold_no = l.label_no
where u.n_texts >= 5
qualify
    z > 0
    and row_number() over (partition by u.task_no, u.gold_no order by z desc, u.word asc) <= 200
