-- If some items have text, all do.
-- Severity: info
-- Expect: <= 0
-- See: report text
-- Rank: 75
-- Minor: items without text
-- Applies: exists (from text_counts)
-- Skipped: no item has text
select
    'text' as key,
    c.n_without_text as value,
    (
        select list(g.item_id)
        from gold_labels as g
        inner join item_rows as i on g.item_id = i.item_id
        left join gated_texts as x on g.item_id = x.item_id
        where g.task = c.task and i.text is null and x.text is null
    ) as subjects,
    concat('text for ', counted(c.n_items, 'item')) as expected,
    concat(c.n_without_text, ' without') as found,
    format(
        'There is no text for {:,} of {}, so checks on text cover the rest.',
        c.n_without_text,
        counted(c.n_items, 'item')
    ) as message
from text_coverage as c
inner join tasks as t using (task)
where c.dimension = 'all' and t.task_no = 0
