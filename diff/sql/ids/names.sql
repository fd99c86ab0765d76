-- How does this version spell its annotators, systems and slices?
-- Row: one spelling. Slices are of one kind for each dimension.
with written (kind, name) as (
    select if(is_system, 'system', 'annotator'), rater from raters
    union
    -- The empty row stands in where the annotations have no such column.
    select 'annotator', annotator
    from (
        select * from annotations
        union all by name
        select cast(null as varchar) as annotator
    ) as a
    union
    select 'annotator', annotator from annotator_attributes
    union
    select 'system', system from predictions
    union
    select 'system', scorer from scorer_outputs
    union
    select 'system', system from printed_results
),

slice_names as (
    select dimension, slice from slices
    union
    select dimension, slice from printed_results
    union
    select dimension, slice from access_terms
)

select kind, name, label_key(name) as name_key from written
where name is not null
union all
select concat('slice ', dimension) as kind, slice as name, parts_key(slice, '*') as name_key
from slice_names
