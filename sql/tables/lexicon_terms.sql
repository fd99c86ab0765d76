-- Which terms are in each lexicon?
-- Row: one term.
-- .stem: the term without its closing asterisk
-- .is_prefix: whether its last word may go on
create table lexicon_terms (lexicon varchar, term varchar, stem varchar, is_prefix boolean)
