-- No slice column has base rates that differ beyond chance. No model of the text sees such a
-- column, so a difference is a note.
-- Severity: info
-- Expect: <= 0
-- See: report shortcuts
-- Rank: 41
-- Applies: exists (select 1 from feature_counts where kind = 'slice' group by task, feature
--   having min(value) != max(value))
-- Skipped: no slice column varies
select
    concat(task, '/', feature) as key,
    margin as value,
    list_append(string_split(systems, '; '), feature) as subjects,
    'about the same rates in each slice' as expected,
    concat('held-out ', scores, ': ' || systems) as found,
    concat(
        'Base rates of ', task, ' differ by ', feature, ': "' || label || '" is ' || rates, '.',
        case
            when systems is not null or rates is null
                then concat(' Held out, ', feature, ' alone scores ', scores, '.')
        end
    ) as message
from shortcut_summaries
where
    kind = 'slice'
    -- A class that a split lacks has a finding of its own.
    and (task, feature, coalesce(label, '')) not in (
        select (m.task, d.dimension, m.label)
        from missing_classes as m
        inner join dimensions as d on d.is_split
    )
order by systems is null, balanced_accuracy - chance desc, key asc
