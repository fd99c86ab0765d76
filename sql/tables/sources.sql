-- Where do labels come from?
-- Row: the item file, the annotations, or one file of predictions.
-- .decimal_mark: the one that the manifest declares
-- .role: gold, items (an item file without labels), annotations or predictions
-- .is_typed: whether its format stores numbers as numbers, so that a point is a decimal point
create table sources (
    source_no integer, role varchar, file varchar, decimal_mark varchar, is_typed boolean
)
