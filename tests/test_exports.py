"""The exports of Label Studio, Prodigy and Mechanical Turk."""

import json

import pytest
from labelaudit import InputError
from studies import keyed, one

RATINGS = "select item_id, annotator, label from annotations"


def result(value, kind="choices", control="label"):
    return [{"from_name": control, "type": kind, "value": value}]


def annotation(who, label, **keys):
    return {"completed_by": who, "result": result({"choices": [label]}), **keys}


def task(number, *annotations, predictions=(), **data):
    return {"id": number, "data": data, "annotations": annotations, "predictions": predictions}


def label_studio(study, *projects, **keys):
    for number, tasks in enumerate(projects):
        study.write(f"project{number}.json", json.dumps(tasks))
    study.manifest["annotations"] = {"path": "project*.json", "export": "label-studio", **keys}
    return study


def prodigy(study, *files, **keys):
    for number, examples in enumerate(files):
        study.write(f"part{number}.jsonl", "\n".join(map(json.dumps, examples)))
    study.manifest["annotations"] = {"path": "part*.jsonl", "export": "prodigy", **keys}
    return study


def example(question, who, answer="accept", **keys):
    return {
        "_input_hash": 5,
        "_task_hash": question,
        "_annotator_id": who,
        "answer": answer,
        **keys,
    }


@pytest.mark.parametrize(("item", "expected"), [("id", "x"), ("data.id", "x"), ("_task_id", "7")])
def test_imported_fields_are_never_overwritten(study, item, expected):
    tasks = [task(7, annotation(1, "yes"), id="x", label="no")]
    tasks[0]["data"]["annotations"] = "theirs"
    built = label_studio(study, tasks, item=item, slices=["data.annotations"]).load()
    assert keyed(built, RATINGS) == {(expected, "1"): '["yes"]'}
    assert one(built, 'select "data.annotations" from items') == "theirs"


@pytest.mark.parametrize(("field", "keys"), [("id", {}), ("uid", {"item": "uid"}), ("uid", {})])
@pytest.mark.parametrize("numbers", [(1, 2), (8, 9)])
def test_projects_join_on_their_data(study, field, keys, numbers):
    a, b = {field: "a"}, {field: "b"}
    first = [task(1, annotation(1, "yes"), **a), task(2, annotation(1, "no"), **b)]
    second = [
        task(numbers[0], annotation(2, "no"), **b),
        task(numbers[1], annotation(2, "yes"), **a),
    ]
    built = label_studio(study, first, second, **keys).load()
    query = "select (count(*), count(distinct (item_id, label))) from annotations"
    assert one(built, query) == (4, 2)
    assert one(built, "select count(*) from items") == 2
    assert one(built, "select count(*) from faults") == 0


@pytest.mark.parametrize(
    ("skip", "kept"),
    [
        ({}, "12"),
        ({"ground_truth": "true"}, "2"),
        ({"annotator": "2"}, "1"),
        ({"was_cancelled": []}, "1234"),
    ],
)
def test_a_skip_adds_to_the_exports_own(study, skip, kept):
    marks = [
        annotation(1, "yes", ground_truth=True),
        annotation(2, "yes"),
        annotation(3, "no", was_cancelled=True),
        annotation(4, "no", skipped=True),
    ]
    built = label_studio(study, [task(1, *marks, text="t")], skip=skip).load()
    assert (
        one(built, "select string_agg(annotator, '' order by annotator) from annotations") == kept
    )


def test_a_skip_on_no_column_is_an_error(study):
    with pytest.raises(InputError, match="no column 'phase'"):
        label_studio(study, [task(1, annotation(1, "no"))], skip={"phase": "trial"}).load()


def test_pairwise_answers_and_emails(study):
    mark = {
        "completed_by": {"email": "a@b.test"},
        "result": result({"selected": "left"}, "pairwise"),
    }
    built = label_studio(study.scale(["left", "right"]), [task(1, mark)]).load()
    assert keyed(built, RATINGS) == {("1", "a@b.test"): '["left"]'}


def test_predictions_are_named_by_model_version(study):
    def guess(version, label):
        return {"model_version": version, "score": 0.9, "result": result({"choices": [label]})}

    tasks = [
        task(1, annotation(1, "yes"), predictions=[guess("v1", "yes"), guess("v2", "no")], uid="0"),
        task(2, annotation(1, "no"), predictions=[guess("v1", "no"), guess("v2", "no")], uid="1"),
    ]
    label_studio(study.gold(["yes", "no"]), tasks, item="uid")
    built = study.load(predictions=[{"path": "project0.json", "export": "label-studio"}])
    query = "select system, accuracy from system_scores where dimension = 'all'"
    assert keyed(built, query) == {"v1": 1, "v2": 0.5}


@pytest.mark.parametrize("path", ["flat.json", "flat.csv"])
def test_json_min_and_csv(study, path):
    written = json.dumps if path.endswith("csv") else lambda value: value
    found = [
        {"id": 1, "text": "t", "annotator": 1, "annotation_id": 1, "topic": "a", "stars": written([{"rating": 4}])},
        {"id": 1, "text": "t", "annotator": 2, "annotation_id": 2, "topic": written({"choices": ["a", "b"]})},
        {"id": 2, "text": "u", "annotator": None, "annotation_id": None},
    ]  # fmt: skip
    content = found if path.endswith("csv") else json.dumps(found)
    study.add("annotations", content, path, export="label-studio", text="text")
    built = study.load(
        tasks=[{"name": "topic", "multi": True, "labels": ["a", "b"]}, {"name": "stars"}]
    )
    assert keyed(built, "select annotator, (topic, stars) from annotations") == {
        "1": ('["a"]', '["4"]'),
        "2": ('["a","b"]', None),
    }
    assert one(built, "select count(*) from items") == 2
    assert one(built, "select count(*) from faults") == 0


@pytest.mark.parametrize(
    "bad",
    [{"id": 2}, {"annotations": [3]}, {"data": "x"}, task(2, {"result": [{"from_name": "a"}]})],
)
def test_a_bad_task_is_named(study, bad):
    with pytest.raises(InputError, match="project0.json, record 2: not laid out as a label-studio"):
        label_studio(study, [task(1, annotation(1, "no")), bad]).load()


@pytest.mark.parametrize("name", ["answer", "label", "verdict"])
def test_each_yes_or_no_question_is_an_item(study, name):
    asked = [example(1, "d-ann", label="RUDE"), example(2, "d-ann", "reject", label="LATE")]
    built = prodigy(study, [*asked, example(3, "d-ann", "ignore")]).load(tasks=[{"name": name}])
    assert keyed(built, f"select item_id, {name} from annotations") == {
        "1": "accept",
        "2": "reject",
    }


@pytest.mark.parametrize(
    ("skip", "n_left_out"), [({}, 2), ({"_annotator_id": "di"}, 3), ({"_rejected": []}, 1)]
)
def test_rejected_choices_are_left_out_and_counted(study, skip, n_left_out):
    answers = {"ann": "accept", "bo": "reject", "cy": "ignore", "di": "accept"}
    found = [example(1, f"d-{who}", answer, accept=["yes"]) for who, answer in answers.items()]
    built = prodigy(study, found, skip=skip).load()
    assert one(built, "select count(*) from annotations") == 4 - n_left_out
    assert one(built, "select n_rows from load_notes") == n_left_out


@pytest.mark.parametrize(
    ("files", "keys", "expected"),
    [
        ([["east-main"], ["west-main"]], {}, ["east-main", "west-main"]),
        ([["my-set-ann"], ["my-set-ann", "my-set-bo"]], {}, ["ann", "bo"]),
        ([["r1-ann", "r1-bo"], ["r2-ann"]], {"annotator": "_session_name"}, ["ann", "bo"]),
    ],
)
def test_annotators_stay_distinct_across_files(study, files, keys, expected):
    parts = [[example(n + 1, who, accept=["no"]) for who in file] for n, file in enumerate(files)]
    built = prodigy(study, *parts, **keys).load()
    assert (
        one(built, "select list(distinct annotator order by annotator) from annotations")
        == expected
    )


def assignment(who, form, status="Approved"):
    return {"HITId": "h", "WorkerId": who, "AssignmentStatus": status, "Answer.taskAnswers": form}


@pytest.mark.parametrize(
    ("column", "given"),
    [
        ("mood", "yes"),
        ("mood", {"label": "yes"}),
        ("mood", {"labels": ["yes"]}),
        ("Answer.mood", {"no": False, "yes": True}),
        ("mood.label", {"label": "yes"}),
    ],
)
def test_task_answers(study, column, given):
    form = json.dumps([{"mood": given, "remark": ""}])
    header = {name: name for name in assignment("", "")}
    found = [
        assignment("a", form),
        header,
        assignment("b", form, "Rejected"),
        assignment("c", form),
    ]
    study.add("annotations", found, export="mturk", skip={"WorkerId": "c"})
    built = study.scale(["no", "yes"], column=column).load()
    assert one(built, "select annotator from annotations") == "a"
    assert one(built, "select count(*) from faults") == 0
    assert "yes" in one(built, f'select "{column}" from annotations')


def test_a_batch_needs_no_status(study):
    study.add("annotations", "HITId,WorkerId,Answer.label\nh,a,no\n", export="mturk")
    assert keyed(study.load(), RATINGS) == {("h", "a"): "no"}


def test_bad_task_answers_are_named(study):
    study.add("annotations", [assignment("a", "[]"), assignment("b", "[{")], export="mturk")
    with pytest.raises(InputError, match="annotations.csv, line 3: .* is not valid JSON"):
        study.load()


def test_an_export_joins_on_the_item_files_key_where_its_data_has_it(study):
    def task(number, uid, label):
        result = [{"from_name": "label", "value": {"choices": [label]}}]
        answers = {
            "annotations": [{"completed_by": 1, "result": result}],
            "predictions": [{"result": result}],
        }
        return {"id": number, "data": {"uid": uid}, **answers}

    export = json.dumps([task(1, 2, "no"), task(2, 1, "yes")])
    study.add("gold", "uid,label\n1,yes\n2,no\n", item="uid")
    study.add("annotations", export, "e.json", export="label-studio")
    built = study.add("predictions", export, "e.json", export="label-studio").load()
    assert keyed(built, "select item_id, label from ratings") == {"1": "yes", "2": "no"}
    assert one(built, "select accuracy from system_scores") == 1


def test_projects_whose_task_numbers_clash_are_not_pooled(study):
    for name, text in (("a.csv", "one"), ("b.csv", "two")):
        study.write(name, f"id,text,label,annotator,annotation_id\n1,{text},no,{name},1\n")
    with pytest.raises(InputError, match="number '1' stands for different items. Set `item`"):
        study.load(annotations={"path": "*.csv", "export": "label-studio", "text": "text"})
