-- Which annotators are in a group that is meant to differ from others?
-- Row: one such annotator.
select
    annotator,
    string_agg(group_name, '/' order by attribute) as group_name
from annotator_attributes
where is_meant_to_differ
group by annotator
