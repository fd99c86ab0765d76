-- What is the tail probability of each test statistic?
-- Row: one test, from SciPy's distributions.
-- .test: mcnemar, chi_square or point_biserial
-- .subject: the system or scorer tested
-- .other: the system it is compared with
create table p_values (
    test varchar, task varchar, dimension varchar, slice varchar, subject varchar, other varchar,
    p_value double
)
