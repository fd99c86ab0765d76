-- Which words are most tied to each label?
-- Row: one word and label, from public texts only.
-- Formula: Fisher's exact one-sided test, times the number of pairs tried (Bonferroni).
-- .n_texts: texts that have the word
-- .rate: the label's rate among them
-- .base_rate: its rate among all texts
-- .z: the standardised excess over chance
-- .is_significant: whether the corrected p-value is within 0.05
select
    c.task, c.label, c.word, c.n_texts,
    ratio(c.n_label, c.n_texts) as rate,
    ratio(c.n_all_label, c.n_all) as base_rate,
    c.z,
    least(t.p_value * c.n_tests, 1) as p_value,
    t.p_value * c.n_tests <= 0.05 as is_significant
from word_counts as c
inner join word_tests as t using (task, label, word)
