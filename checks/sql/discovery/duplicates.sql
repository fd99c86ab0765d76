-- No two items have the same or nearly the same text, least of all across splits or with
-- different labels.
-- Severity: warning
-- Expect: <= 0
-- See: report duplicates
-- Rank: 45
-- Applies: exists (from text_counts)
-- Skipped: no item has text
with sorted as (
    select
        *,
        case
            when kind = 'passage' then 'passage'
            when crosses_splits and (kind = 'exact' or not has_conflict) then 'leak'
            when has_conflict then 'conflict'
            else 'repeat'
        end as key
    from near_duplicates
    -- A text shared on purpose still leaks if it crosses splits.
    where not is_contrast and (not is_by_design or key = 'leak')
),

size as (
    select sum(n_texts) as n_texts
    from text_counts
    where dimension = 'all'
    group by task
    order by sum(n_texts) desc
    limit 1
),

pairs as (
    select
        key,
        count(*) as n_pairs,
        list(concat(item_a, ' and ', item_b) order by similarity desc, item_a asc, item_b asc)
            as subjects,
        len(list_distinct(flatten(list([item_a, item_b])))) / max(n_texts) as share,
        len(list_distinct(flatten(list([item_a, item_b]) filter (where kind = 'exact'))))
        / max(n_texts) as exact_share
    from sorted
    cross join size
    group by key
),

seen as (
    select
        *,
        format(
            '{:.1f}% exactly ({:,} of {:,}) and {:.1f}% nearly',
            100 * exact_share, n_exact, n_items, 100 * near_share
        ) as shares
    from split_leaks
    where n_exact + n_near > 0 and not is_stock
),

seen_by_split as (
    select
        split,
        sum(n_exact + n_near) as n_seen,
        max(exact_share + near_share) filter (where field is null) as share,
        bool_or(field is null and (exact_share >= 0.005 or near_share >= 0.02)) as is_serious,
        concat(
            'Items of ', split, ' seen in training: ',
            if(share is null, 'none as a whole; ', ''),
            string_agg(concat(field || ' alone, ', shares), '; ' order by field nulls first), '.'
        ) as sentence
    from seen
    group by split
),

leak as (
    select
        'leak' as key,
        sum(n_seen) as n_seen,
        max(share) as share,
        bool_or(is_serious) as is_serious,
        -- The test split leads, unless only another is worth a warning.
        list(
            sentence order by
                is_serious desc, contains(lower(split), 'test') desc, share desc, split asc
        ) as sentences
    from seen_by_split
    having count(*) > 0
)

select
    key,
    coalesce(p.n_pairs, l.n_seen) as value,
    p.subjects,
    'distinct texts' as expected,
    concat_ws(
        '. ',
        case when p.n_pairs > 0 then first_few(p.subjects, 5, p.n_pairs) end,
        rtrim(array_to_string(l.sentences, ' '), '.')
    ) as found,
    case
        when l.share is not null or p.n_pairs is null
            then concat(l.sentences[1], ' One pair is ' || p.subjects[1] || '.')
        else concat(
            case key
                when 'leak' then 'Texts repeat across splits in '
                when 'conflict'
                    then 'Texts that are the same or alike have different gold labels in '
                when 'repeat' then 'Texts repeat, wholly or nearly, in '
                else 'Passages are shared in '
            end,
            counted(p.n_pairs, 'pair'), if(p.n_pairs = 1, ': ', ', such as '), p.subjects[1], '.'
        )
    end as message,
    -- Under 0.5% of the items cannot move a score by half a point. Near copies are often a design
    -- of templates or minimal pairs, and a repeat only adds weight to an item.
    case
        when l.is_serious or (key = 'leak' and p.share >= 0.02) then 'warning'
        when key in ('leak', 'conflict') and p.exact_share >= 0.005 then 'warning'
        when key = 'repeat' and p.exact_share >= 0.05 then 'warning'
        else 'info'
    end as severity,
    if(l.key is null, 'report duplicates', 'report leaks') as see
from pairs as p
full join leak as l using (key)
order by list_position(['leak', 'conflict', 'repeat', 'passage'], key)
