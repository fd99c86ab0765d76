-- Krippendorff's alpha is high enough to rely on the labels.
-- Severity: warning
-- Expect: >= min_alpha
-- See: report agreement
-- Rank: 33
-- Applies: exists (from agreement_sums, settings where n_paired >= min_items)
--   and not exists (from annotator_attributes where is_meant_to_differ)
-- Skipped: fewer than min_items items have two ratings, or groups are meant to differ
with alphas as (
    -- Alphas that are equal but for rounding error are listed by name.
    select
        a.*, t.is_primary, t.question_no, q.question, t.category, s.min_alpha,
        (
            select sum(v.n_pairable) - max(v.n_pairable)
            from label_vote_counts as v
            inner join slices as w using (slice_no)
            where v.task_no = t.task_no and w.dimension = 'all'
        ) as n_other_votes,
        row_number() over (order by round(a.value, 9), t.category) as place
    from agreement as a
    inner join tasks as t using (task)
    inner join questions as q using (question_no)
    cross join settings as s
    where
        a.dimension = 'all' and a.coefficient = 'krippendorff_alpha' and a.n_items >= s.min_items
        and (a.value is not null or t.category is null)
)

select
    question as key,
    min(alphas.value) as value,
    list(category) filter (where alphas.value < min_alpha) as subjects,
    concat('alpha of at least ', fixed(max(min_alpha))) as expected,
    string_agg(concat(category || ' ', fixed(alphas.value)), '; ' order by place) as found,
    case
        when
            min(alphas.value) is null
            then format('Alpha on {} is undefined: {}.', question, max(note))
        when max(category) is null
            then format(
                'Agreement on {} is low: alpha {} (95% interval {} to {}).', question, found,
                fixed(max(ci_low)), fixed(max(ci_high))
            )
        else format(
            'Agreement is low on {} of {} categories of {}; alpha is {} on {}.',
            count(*) filter (where alphas.value < min_alpha), count(*), question,
            fixed(min(alphas.value)), arg_min(category, place)
        )
    end as message,
    -- An alpha whose interval reaches the threshold may be low by chance. So may one that rests on
    -- a handful of votes for any label but the commonest.
    if(
        bool_or(
            is_primary and coalesce(ci_high < min_alpha, true)
            and n_other_votes not between 1 and 19
        ),
        'warning', 'info'
    ) as severity
from alphas
group by question_no, question
order by question_no
