-- What is known about each annotator?
-- Row: one attribute of one annotator.
-- .is_meant_to_differ: whether the study expects these groups to label differently
create table annotator_attributes (
    annotator varchar, attribute varchar, group_name varchar, is_meant_to_differ boolean
)
