-- No pair's AC1 looks good (0.7 or more) while its kappa is poor (under 0.4).
-- A pair needs min_items items, and half as many ratings outside its commonest label.
-- Severity: warning
-- Expect: <= max_kappa_gap
-- See: report pairs
-- Names: annotators
-- Rank: 31
-- Applies: exists (from pair_cells, settings where dimension = 'all' and n_items >= min_items / 2)
--   and exists (from agreement_sums where family = 'fleiss' and expected < 0.7)
-- Skipped: no known pair of annotators shares enough items, or no label is common enough for a gap
with parted as (
    select
        p.*,
        p.gwet_ac1 - p.cohen_kappa as gap,
        t.category is null and z.n_annotators <= 5 and not exists (select 1 from design_effects)
            as is_plain
    from pair_agreement as p
    inner join tasks as t using (task)
    inner join dimensions as d using (dimension)
    inner join task_sizes as z on p.task_no = z.task_no
    cross join settings as s
    where
        t.is_primary and (t.scale = 'nominal' or t.positive is not null)
        and not d.is_tied_to_labels and d.second_column is null
        and p.n_items >= s.min_items and p.gwet_ac1 >= 0.7 and p.cohen_kappa < 0.4
        and p.n_items * (1 - p.observed) >= s.min_items / 2
        -- Among many pairs some gaps are chance, so one must exceed kappa's rough standard error.
        and p.gwet_ac1 - p.cohen_kappa > family_z(z.n_annotators * (z.n_annotators - 1) / 2)
        * (1 - p.cohen_kappa) * sqrt(ratio(p.observed, p.n_items * (1 - p.observed)))
        and not exists (
            select 1 from annotator_attributes as a
            inner join annotator_attributes as b using (attribute)
            where
                a.is_meant_to_differ and a.group_name != b.group_name
                and a.annotator = p.annotator_a and b.annotator = p.annotator_b
        )
)

select
    concat(task, '/', dimension) as key,
    gap as value,
    list(concat(annotator_a, ' and ', annotator_b, in_slice(dimension, slice)))
    filter (where gap > s.max_kappa_gap) over (partition by task, dimension) as subjects,
    concat('kappa near AC1 ', fixed(gwet_ac1)) as expected,
    concat(
        'kappa ',
        fixed(cohen_kappa),
        ' for ',
        annotator_a,
        ' and ',
        annotator_b,
        in_slice(dimension, slice)
    ) as found,
    format(
        'Gwet''s AC1 flatters agreement here: it is {} but kappa {} for annotators '
        || '{} and {} on {}{} ({}).',
        fixed(gwet_ac1),
        fixed(cohen_kappa),
        annotator_a, annotator_b, task,
        in_slice(dimension, slice),
        counted(n_items, 'item')
    ) as message,
    if(dimension = 'all', 'report pairs', 'report pairs --by ' || dimension) as see,
    -- Where the annotators agree well as a whole, one pair's gap misleads nobody. The worst of many
    -- pairs, categories or grouped items is often just unlucky.
    if(
        is_plain and task in (
            select a.task from agreement as a
            where
                a.dimension = 'all' and a.coefficient = 'krippendorff_alpha'
                and a.ci_high < s.min_alpha
        ),
        'warning', 'info'
    ) as severity
from parted
cross join settings as s
qualify
    row_number() over (
        partition by task, dimension
        order by
            gap > s.max_kappa_gap desc,
            gap * n_items desc,
            slice asc,
            annotator_a asc,
            annotator_b asc
    ) = 1
order by gap * n_items desc, key asc
