-- What did each scorer say, or what score did a system give?
select item_id, concat_ws(' ', item_id, scorer) as subject, output as value
from matched_scorer_outputs
where output != ''
