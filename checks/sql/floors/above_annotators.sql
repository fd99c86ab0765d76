-- No system agrees with gold more than the annotators' own agreement allows.
-- Severity: warning
-- Expect: <= 0
-- See: report scores
-- Rank: 24
-- Applies: exists (from system_confusion join tasks using (task) join agreement_sums as a
--   using (task_no), settings where is_primary and a.n_paired >= min_items)
-- Skipped: it needs predictions, and items with two ratings
with panels as (
    select
        t.task, z.n_labels,
        -- Raters who err at this rate, evenly over the wrong labels, disagree as often as these do.
        -- Any other way of erring needs at least as many errors.
        (1 - 1 / z.n_labels)
        * (1 - sqrt(greatest(1 - a.observed / (1 - 1 / z.n_labels), 0))) as rater_error
    from agreement_sums as a
    inner join slices as s using (slice_no)
    inner join tasks as t using (task_no)
    inner join task_sizes as z using (task_no)
    cross join settings as k
    where
        s.dimension = 'all' and a.family = 'observed' and a.metric = 'nominal' and t.is_primary
        and a.n_paired >= k.min_items and z.n_labels > 1
),

votes as (
    select
        v.task, p.rater_error, v.n_items, v.is_overruled,
        v.n_ratings // 2 + 1 as n_needed,
        -- The chance that a bare majority gives one wrong label, which is less than all its errors.
        if(
            v.n_ratings = 0, 0,
            exp(
                lgamma(v.n_ratings + 1) - lgamma(n_needed + 1)
                - lgamma(greatest(v.n_ratings - n_needed, 0) + 1)
            ) * power(p.rater_error / (p.n_labels - 1), n_needed) * (p.n_labels - 1)
            * power(1 - p.rater_error, v.n_ratings - n_needed)
        ) as vote_error
    from vote_counts as v
    inner join panels as p using (task)
    inner join tasks as t using (task)
    where v.dimension = 'all' and (v.gold is not null or not t.has_gold)
),

-- Gold that follows the vote has the vote's errors, which no system can foresee. Other gold may be
-- better than the annotators, and then so may a system.
ceilings as (
    select
        task, rater_error,
        mean_by(vote_error, n_items) as gold_error,
        gold_error >= 0.02 and mean_by(if(is_overruled, 1, 0), n_items) < gold_error / 4
            as follows_vote
    from votes
    group by task, rater_error
),

systems as (
    select
        c.task, c.system,
        sum(c.n_items) / coalesce(max(d.design_effect), 1) as n,
        1 - sum(if(c.gold = c.predicted, c.n_items, 0)) / sum(c.n_items) as error,
        count(*) over () as n_tests
    from system_confusion as c
    left join design_effects as d
        on
            c.task = d.task and c.dimension = d.dimension and c.system = d.subject
            and d.quantity = 'accuracy'
    where c.dimension = 'all'
    group by c.task, c.system
),

judged as (
    select s.*, c.follows_vote, if(c.follows_vote, c.gold_error, c.rater_error) as least_error
    from systems as s
    inner join ceilings as c using (task)
    where c.follows_vote or c.rater_error >= 0.08
)

select
    task as key,
    max(least_error - error) as value,
    list(system) as subjects,
    concat('accuracy of at most about ', fixed(1 - least_error)) as expected,
    first_few(list(concat(system, ' (', fixed(1 - error), ')') order by error, system), 3, count(*))
        as found,
    format(
        if(
            follows_vote,
            'Gold on {} follows the annotators'' vote, and their disagreement leaves room for '
            || 'an accuracy of about {}. Far above that: {}. Check whether gold was seen in '
            || 'training, or was made with a system''s help.',
            'The annotators'' disagreement on {} puts their own accuracy at about {}. '
            || 'Far above that: {}.'
        ),
        task, fixed(1 - least_error), found
    ) as message,
    if(follows_vote, 'warning', 'info') as severity
from judged
-- The square root of a count of errors has a standard error of a half.
where
    error < least_error / if(follows_vote, 1.5, 4)
    and 2 * (sqrt(n * least_error) - sqrt(n * error + 0.375)) > alarm_z(n_tests)
group by task, follows_vote, least_error
order by key
