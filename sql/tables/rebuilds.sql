-- What did the search for confusion matrices find?
-- Row: one row of a printed results table. See rebuilt_results.
create table rebuilds (
    result_no integer, status varchar, n_solutions bigint, tp bigint, fp bigint, fn bigint,
    tn bigint, doubt varchar, note varchar
)
