-- Today's stored tables, from those of format 1. A table that is not here has not changed, or is
-- one that format 1 cannot give.

-- Format 1 stored every threshold. One that has its default of the time is taken as not set.
create view declared_settings as
select s.name, s.value
from (
    unpivot (select cast(columns(*) as double) from stored.settings) on columns(*)
) as s
anti join (
    values
        ('max_bias', 0.10), ('max_shift', 0.25), ('min_alpha', 0.667), ('max_kappa_gap', 0.30),
        ('min_items', 20), ('min_positives', 10), ('min_floor_margin', 0), ('min_similarity', 0.5),
        ('min_shortcut_margin', 0.05), ('max_shortcut_p', 0.02), ('max_overruled', 0.10),
        ('max_annotator_pairs', 5000000)
) as d (name, value) on s.name = d.name and s.value = d.value;

create view release as
select *, null as definitions from stored.release;

create view claims as
select *, rowid as claim_no from stored.claims;

create view item_rows as
select 0 as source_no, * rename (cell_key as slice_values), false as is_gathered
from stored.item_rows;

create view combination_slices as
select c.cell_no as combination_no, c.slice_no, s.dimension, s.slice, null as n_items
from stored.cell_slices as c
inner join stored.slices as s using (slice_no);

-- A ballot was rater_no * n_labels + label_no.
create view item_votes as
select
    v.task_no, v.item_no, v.cell_no as combination_no, v.gold_no, v.n_ratings,
    v.profile_no as pattern_no,
    list_transform(v.ballots, lambda b: ballot(b // z.n_labels, b % z.n_labels)) as ballots
from stored.item_votes as v
inner join stored.task_sizes as z using (task_no);

create view pattern_votes as
select * rename (profile_no as pattern_no) from stored.profile_votes;

create view vote_patterns as
select * rename (profile_no as pattern_no) from stored.profile_majorities;

create view sources as
select *, null as decimal_mark, false as is_typed from stored.sources;

create view questions as
select * exclude (is_blank_none), null as value_pattern from stored.questions;

create view declared_spellings as
select *, false as is_missing from stored.declared_spellings;

create view fault_counts as
select c.*, dense_rank() over (order by c.role, c.file) as source_no from stored.fault_counts as c;

create view fault_examples as
select
    e.*, cast(null as bigint) as line, cast(null as bigint) as record,
    dense_rank() over (order by e.role, e.file) as source_no, cast(null as integer) as file_no
from stored.fault_examples as e;

-- Format 1 did not count these. Without them row order is skipped, and a leak is given in pairs.
create view order_counts as
select * from stored.feature_counts
where false;

create view split_leaks as
select
    '' as split, '' as field, 0 as n_items, 0 as n_exact, 0 as n_near, 0e0 as exact_share,
    0e0 as near_share, false as is_stock
where false;

-- Format 1 kept only examples of the faults.
create view faulty_items as
select fault, 0 as source_no, subject, item_id, detail from stored.fault_examples
where false;

-- Format 1 did not record these, so they are taken to have their usual names.
create view interpreted_columns as
select 'items' as table_name, q.question as column_name
from stored.questions as q
inner join stored.tasks as t using (question_no)
where t.has_gold
union
select 'items' as table_name, dimension as column_name from stored.dimensions
union
select 'items' as table_name, 'text' as column_name from stored.text_counts
union
select 'annotations' as table_name, question as column_name from stored.questions;

-- Format 1 compared a rater's values with their peers' only where there was no gold.
create view value_comparisons as
select v.*, case when t.has_gold then 'gold' else 'peers' end as reference
from stored.value_sums as v
inner join stored.tasks as t using (task);

create view display_names as
select '' as subject, '' as written, '' as shown
where false;

create view own_ratings as
select '' as task, '' as annotator, 0 as n_ratings, 0 as n_own, 0 as n_own_as_gold
where false;

-- Format 1 took items as independent.
create view design_effects as
select
    task, dimension, slice, '' as quantity, '' as subject, 1e0 as n_groups, 1e0 as design_effect
from stored.gold_counts
where false;

-- Format 1 did not try shifts. The check that reads this says so.
create view shift_counts as
select task, system, 0 as tenth, 0 as shift, n_items, 0 as n_right, 0 as n_gained, 0 as n_lost
from stored.system_confusion
where false;
