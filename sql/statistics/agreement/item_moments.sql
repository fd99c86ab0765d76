-- What are the means and spreads of the item-level terms of each coefficient?
-- Row: one family of coefficients under one metric in one slice.
-- Formula: expected disagreement is that of Brennan and Prediger (1981), Fleiss (1971), Gwet (2008)
-- or Krippendorff. The variance is Gwet's linearised one, as irrCAC computes it.
-- A gap is one item's term less the mean of such terms, so its sums of squares give the variance.
-- Build: scratch
with uniform as (
    select
        task_no, slice_no, metric,
        count(*) as n_labels,
        sum(share * distance) as distance
    from label_distances
    where pool = 'uniform'
    group by task_no, slice_no, metric
),

-- Krippendorff weighs each pairable item by its number of ratings.
means as (
    select
        p.task_no, p.slice_no, p.metric,
        sum(p.n_items) as n_rated,
        sum(p.n_items) filter (where p.n_ratings > 1) as n_paired,
        sum(p.n_items * p.n_ratings) filter (where p.n_ratings > 1) as n_pairable,
        sum(p.n_items * p.disagreement) as disagreement,
        sum(p.n_items * p.n_ratings * p.disagreement) as pairable_disagreement,
        sum(p.n_items * p.item_distance) as item_distance,
        sum(p.n_items * p.item_share) as item_share,
        sum(p.n_items * p.n_ratings * p.pairable_distance) filter (where p.n_ratings > 1)
            as pairable_distance,
        max(u.distance) as uniform_distance,
        -- Gwet's chance agreement is this factor times the sum over labels of share * (1 - share).
        -- It is the sum of the agreement weights over q (q - 1), for q labels.
        max(ratio((1 - u.distance) * u.n_labels, u.n_labels - 1)) as gwet_factor
    from pattern_distances as p
    left join uniform as u using (task_no, slice_no, metric)
    group by p.task_no, p.slice_no, p.metric
    having max(p.n_ratings) > 1
),

families as (
    select
        m.*, f.family,
        case f.family
            when 'alpha' then m.pairable_disagreement / m.n_pairable
            else m.disagreement / m.n_paired
        end as observed,
        case f.family
            when 'observed' then 1
            when 'brennan_prediger' then m.uniform_distance
            when 'fleiss' then m.item_distance / m.n_rated
            when 'gwet' then 1 - m.gwet_factor * (1 - m.item_share / m.n_rated)
            when 'alpha' then m.pairable_distance / m.n_pairable
        end as expected,
        ratio(m.n_pairable, m.n_paired) as mean_ratings
    from means as m
    cross join (
        values ('observed'), ('brennan_prediger'), ('fleiss'), ('gwet'), ('alpha')
    ) as f (family)
    where f.family = 'alpha' or m.metric in ('nominal', 'linear', 'quadratic')
),

deviations as (
    select
        f.task_no, f.slice_no, f.metric, f.family, p.n_items,
        p.n_ratings > 1 as is_paired,
        case
            when p.n_ratings = 1 then 0
            when f.family != 'alpha' then p.disagreement - f.observed
            -- Alpha's observed term is a ratio of two sums, so an item moves it both by its
            -- weighted disagreement and by its weight. 1 - 1 / N is Krippendorff's correction.
            else
                p.disagreement * p.n_ratings / f.mean_ratings - f.observed
                - (1 - ratio(1, f.n_pairable)) * f.observed * (p.n_ratings / f.mean_ratings - 1)
        end as observed_gap,
        case f.family
            when 'fleiss' then p.item_distance - f.expected
            when 'gwet' then 1 - f.gwet_factor * (1 - p.item_share) - f.expected
            when 'alpha' then (p.pairable_distance - f.expected) * p.n_ratings / f.mean_ratings
            else 0
        end as expected_gap
    from pattern_distances as p
    inner join families as f using (task_no, slice_no, metric)
    where p.n_ratings > 1 or f.family != 'alpha'
),

spreads as (
    select
        task_no, slice_no, metric, family,
        sum(n_items) as n_items,
        sum(n_items * observed_gap * observed_gap) as observed_squares,
        sum(n_items * expected_gap * expected_gap) as expected_squares,
        sum(n_items * observed_gap * expected_gap) as cross_products,
        sum(n_items * expected_gap) filter (where is_paired) as paired_expected_gap
    from deviations
    group by task_no, slice_no, metric, family
)

select
    f.task_no, f.slice_no, f.metric, f.family,
    cast(s.n_items as bigint) as n_items,
    cast(f.n_paired as bigint) as n_paired,
    cast(f.n_pairable as bigint) as n_pairable,
    f.observed, f.expected, s.observed_squares, s.expected_squares, s.cross_products,
    s.paired_expected_gap
from families as f
inner join spreads as s using (task_no, slice_no, metric, family)
