"""Dataset cards, and the class names in Parquet files."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelaudit import InputError
from labelaudit.loaders.metadata.cards import Config, card_configs, parquet_class_names
from labelaudit.loaders.sources.listings import matching
from labelaudit.warehouse.sessions import new_session
from studies import keyed

CARD = """
dataset_info:
- config_name: en
  features:
  - {name: text, dtype: string}
  - name: label
    dtype:
      class_label:
        names: {'0': no, '1': yes}
  - name: tags
    sequence:
      class_label: {names: [O, B]}
  - name: ratings
    list:
    - {name: worker, dtype: int32}
    - name: label
      dtype:
        class_label: {names: {0: 1, 1: true}}
  splits:
  - {name: train, num_bytes: 90, num_examples: 3}
  - {name: test, num_examples: unknown}
- config_name: 2020
  splits: [{name: test, num_examples: 0}]
configs:
- config_name: en
  data_files: [{split: train, path: en/train-*}]
- {config_name: 2020, default: true, data_dir: ./old/}
"""


def configs(header):
    Path("README.md").write_text(f"---\n{header}\n---\n# A card\n")
    return card_configs(Path("README.md"))


def test_a_card_with_two_configs():
    names = {
        "label": {"0": "no", "1": "yes"},
        "tags": {"0": "O", "1": "B"},
        "ratings.label": {"0": "1", "1": "true"},
    }
    assert configs(CARD) == [
        Config("en", False, {"train": ["en/train-*"]}, names, {"train": 3}),
        Config("2020", True, {}, {}, {"test": 0}, folder="old"),
    ]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("data_files: a.csv", {"train": ["a.csv"]}),
        ("data_files: [a.csv, ./b.csv]", {"train": ["a.csv", "b.csv"]}),
        ("data_files: {dev: a.csv, test: [b.csv]}", {"dev": ["a.csv"], "test": ["b.csv"]}),
        ("data_files: [{split: test, path: [a.csv, b.csv]}]", {"test": ["a.csv", "b.csv"]}),
        ("data_files: {split: test, path: a.csv}", {"test": ["a.csv"]}),
        ("data_files: a.csv, data_dir: en/", {"train": ["en/a.csv"]}),
        ("data_files: [../a.csv, /a.csv, 'https://example.org/a.csv', '', [a.csv]]", {"train": ["a.csv"]}),
    ],
)  # fmt: skip
def test_each_form_of_data_files(keys, expected):
    (config,) = configs(f"configs: [{{config_name: only, {keys}}}]")
    assert (config.files, config.is_default) == (expected, True)


@pytest.mark.parametrize("pattern", ["d/**.csv", "d/**", "d/**/*.csv", "**.csv"])
def test_two_stars_reach_any_depth(pattern):
    (config,) = configs(f"configs: [{{data_files: '{pattern}'}}]")
    assert matching(["d/a.csv", "d/e/b.csv", "c.txt"], *config.files["train"]) == [
        "d/a.csv",
        "d/e/b.csv",
    ]


def test_details_alone_make_a_config_and_an_unnamed_one_fits_the_only_config():
    details = "dataset_info: {splits: [{name: train, num_examples: 2}]}"
    assert configs(details) == [Config("default", True, split_sizes={"train": 2})]
    assert configs(f"{details}\nconfigs: [{{config_name: en}}]") == [
        Config("en", True, split_sizes={"train": 2})
    ]
    assert [c.is_default for c in configs("configs: [{config_name: a}, {config_name: b}]")] == [
        False,
        False,
    ]


@pytest.mark.parametrize("header", ["license: mit", "just words", "a: [", "configs: [en, fr]", "a: !!python/object:os.x {}", "a: 2020-13-45", "a: !!bool maybe", "? [{a: 1}]\n: 1", "a: " + "[" * 2000])  # fmt: skip
def test_a_header_that_describes_no_config(header):
    assert configs(header) == []


def test_no_card_and_an_endless_one(study):
    assert (
        card_configs(Path("gone.md"))
        == card_configs(study.write("README.md", b"\xff# Title"))
        == []
    )
    assert configs("dataset_info: {features: &f [{name: a, list: *f}, {name: b, list: *f}]}") == [
        Config("default", True)
    ]


WORDS = st.sampled_from(["config_name", "data_files", "data_dir", "default", "split", "path", "features", "splits", "name", "num_examples", "dtype", "list", "class_label", "names"])  # fmt: skip
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
)


@given(ANYTHING, ANYTHING)
def test_any_card_gives_configs_of_the_right_types(stated, details):
    found = configs(json.dumps({"configs": stated, "dataset_info": details}))
    assert sum(config.is_default for config in found) <= 1
    assert all(isinstance(p, str) for c in found for patterns in c.files.values() for p in patterns)


def test_a_broken_header_stops_a_load_only_if_it_states_a_licence(study):
    study.gold(["no"]).write("README.md", "---\nNote: this is prose: no card\n---\n")
    assert keyed(study.load(), "select place, stated from licences") == {}
    study.write("README.md", "---\nlicense: [mit\n---\n")
    with pytest.raises(InputError, match="not valid YAML"):
        study.load()


def test_class_names_in_a_parquet_file():
    label, names = {"_type": "ClassLabel", "names": ["no", "sí"]}, {"0": "no", "1": "sí"}
    features = {
        "text": {"_type": "Value", "dtype": "string"},
        "label": label,
        "tags": {"_type": "List", "feature": label},
        "ratings": [{"label": label}],
        "votes": {"_type": "Sequence", "feature": {"label": label}},
    }

    def read(stored):
        table = pa.table({"label": [0]}, metadata=stored and {"huggingface": stored})
        pq.write_table(table, "it's [1].parquet")
        with new_session() as connection:
            return parquet_class_names(connection, Path("it's [1].parquet"))

    expected = dict.fromkeys(("label", "tags", "ratings.label", "votes.label"), names)
    assert read(json.dumps({"info": {"features": features}}, ensure_ascii=False)) == expected
    assert [read(odd) for odd in (None, "[", "[]", b"\xff", '{"info": 1}')] == [{}] * 5
    Path("text.parquet").write_text("not Parquet")
    assert parquet_class_names(new_session(), Path("text.parquet")) == {}
