-- How may each source spell each label?
-- Row: one spelling in one column of one source. The label is NULL for a value that is allowed
-- and not scored.
-- .spelling: the value as a file may have it
-- .is_missing: whether it marks a missing value; NULL if it could as well be a label
create table declared_spellings (
    source_no integer, question_no integer, spelling varchar, label varchar, is_missing boolean
)
