-- Could each feature's tie to the label be chance?
-- Row: one feature of one task, by a seeded permutation test of Pearson's chi-square.
-- Needs: shortcuts
create table feature_tests (task varchar, kind varchar, feature varchar, p_value double)
