-- On an ordered scale, no annotator runs far above or below their peers, or gold if they have no
-- peers.
-- Severity: warning
-- Expect: <= max_shift
-- See: report shifts
-- Names: annotators
-- Rank: 30
-- Applies: exists (from value_sums, settings where not is_system and n_items >= min_items)
-- Skipped: no ordered task has an annotator with min_items items to compare
with far as (
    select l.*, c.shift, c.n_items, replace(l.reference, 'peers', 'their peers') as others
    from far_annotators as l
    inner join scale_comparisons as c
        on l.task = c.task and l.annotator = c.rater and l.reference = c.reference
    where l.label is null and c.dimension = 'all' and not c.is_system
)

select
    concat(task, '/', if(are_many, '(many)', annotator)) as key,
    max(abs(gap)) as value,
    list(concat(if(are_many, annotator || ': ', ''), if(gap > 0, 'running high', 'running low')))
        as subjects,
    first(concat('the mean of ', others) order by place) as expected,
    first(concat('a shift of ', signed(shift)) order by place) as found,
    case
        when are_many
            then
                format(
                    '{} of {} keep to different parts of the scale of {} (from {} to {} points), '
                    || 'so its points may not mean the same to everyone.',
                    count(*), counted(max(n_annotators), 'annotator'), task, signed(min(shift)),
                    signed(max(shift))
                )
        else first(format(
            '{} runs {} points from {} on {} ({} standard deviations, {}).',
            annotator_called(annotator), signed(shift), others, task, fixed(abs(gap)),
            counted(n_items, 'item')
        ))
    end as message,
    if(is_primary, 'warning', 'info') as severity
from far
group by task, is_primary, are_many, key
order by is_primary desc, value desc, key asc
