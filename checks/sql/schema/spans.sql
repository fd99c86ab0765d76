-- Evidence cells parse, their spans are in the text, and every positive has one.
-- Severity: warning
-- Expect: <= 0
-- See: report spans
-- Rank: 54
-- Minor: evidence spans that are missing or do not match
-- Applies: exists (from span_checks)
-- Skipped: no item has both text and a span
select
    problem as key,
    count(*) as value,
    list(item_id) as subjects,
    'a list of passages from the text' as expected,
    first_few(list(item_id order by item_id), 10, count(*)) as found,
    concat(
        case problem
            when 'unparsable' then 'Evidence spans do not parse in '
            when 'not in text' then 'Evidence spans are not in the text in '
            when
                'loose match'
                then 'Evidence spans match only if case, spacing and punctuation are ignored in '
            when 'mixed format' then 'Evidence spans are Python literals among JSON lists in '
            else 'There is no evidence span for '
        end,
        counted(count(*), if(problem = 'no span', 'positive', 'cell')), '.'
    ) as message
from span_results
where problem is not null
group by problem
order by
    list_position(['not in text', 'unparsable', 'no span', 'loose match', 'mixed format'], problem)
