-- What is known about each annotator?
select null as item_id, concat(annotator, ' ', attribute) as subject, group_name as value
from matched_annotator_attributes
