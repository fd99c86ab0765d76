-- Which label columns does the manifest declare?
-- Row: one [[tasks]] entry. A multi-valued one stands for several tasks.
-- .separator: what joins the values of a multi-valued cell; NULL if it holds one
-- .is_open: whether the labels are taken from the data
-- .is_required: whether it must be filled wherever its parent holds
-- .value_pattern: a regex for the values of a cell, if a declared one holds the separator
-- .n_conditions: how many conditions must hold for it to apply
-- .parent: its nearest condition, in words
create table questions (
    question_no integer, question varchar, separator varchar, scale varchar, is_open boolean,
    is_required boolean, n_conditions integer, parent varchar, value_pattern varchar
)
