-- Could each word's tie to a label be chance?
-- Row: one word and label, by Fisher's exact test.
-- Needs: shortcuts
create table word_tests (task varchar, label varchar, word varchar, p_value double)
