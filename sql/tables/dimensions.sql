-- What are figures broken down by?
-- Row: the whole release, a slice column, or a crossing of two or three.
-- .dimension_no: its place in the manifest; 0 is the whole release
-- .first_column: the position of its first slice column
-- .second_column: the position of its second, in a crossing
-- .third_column: the position of its third, in a crossing
-- .is_tied_to_labels: whether it is derived from the labels or fixes them by design
-- .is_split: whether it names the splits
create table dimensions (
    dimension_no integer, dimension varchar, first_column integer, second_column integer,
    third_column integer, is_tied_to_labels boolean, is_split boolean
)
