-- How does each annotator answer each true class, under the Dawid-Skene model?
-- Row: one annotator, true label and answer.
-- Needs: dawid_skene
-- .true_no: the true label
create table confusion_estimates (
    task_no integer, rater_no integer, true_no integer, label_no integer, probability double
)
