-- No annotator gives a label much more or less often than their peers, or than gold if they have no
-- peers. Only gaps beyond chance count, allowing for the number of annotators and labels.
-- Severity: warning
-- Expect: <= max_bias
-- See: report bias
-- Names: annotators
-- Rank: 30
-- Applies: exists (from annotator_bias, settings where dimension = 'all' and n_items >= min_items)
-- Skipped: no annotator with an id has min_items items to compare
with far as (
    select l.*, c.annotator_rate, c.reference_rate, c.n_items
    from far_annotators as l
    inner join annotator_comparisons as c using (task, annotator, label, reference)
    where c.dimension = 'all'
)

select
    concat(task, '/', if(are_many, '(many)', annotator)) as key,
    max(abs(gap)) as value,
    list(concat(
        if(are_many, annotator || ': ', ''), label, if(gap > 0, ' too often', ' too seldom')
    )) as subjects,
    first(concat(reference, ' rate ', fixed(reference_rate)) order by place) as expected,
    first(concat('rate ', fixed(annotator_rate), ', bias ', signed(gap)) order by place) as found,
    case
        when are_many
            then
                format(
                    '{} of {} differ widely in how often they give the labels of {} (by up to {}), '
                    || 'so those may not mean the same to everyone.',
                    count(distinct annotator),
                    counted(max(n_annotators), 'annotator'),
                    task,
                    fixed(value)
                )
        else first(format(
            '{} runs {} {} {} on {} = {}: {} against {} on {}.', annotator_called(annotator),
            signed(gap), if(gap > 0, 'above', 'below'), replace(reference, 'peers', 'their peers'),
            task, label, fixed(annotator_rate), fixed(reference_rate), counted(n_items, 'item')
        ) order by place)
    end as message,
    if(is_primary, 'warning', 'info') as severity
from far
group by task, is_primary, are_many, key
order by is_primary desc, value desc, key asc
