-- What is wrong with the release's rows?
-- Row: one fault on one row.
-- Build: scratch
select * from key_faults
union all
select * from label_faults
