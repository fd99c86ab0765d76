import re
import runpy
import shlex
import tomllib

import pytest
from labelaudit.manifest import model, sections, toml_files
from studies import ROOT, one

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_generated_pages_are_fresh(example):
    for page, text in runpy.run_path(ROOT / "docs/generate.py")["pages"](example).items():
        assert page.read_text() == text, "run `make docs`"


def test_the_cookbook_runs(example):
    queries = blocks("docs/python.md", "sql")
    assert len(queries) == 10 and all(len(example.sql(query)) for query in queries)


def test_the_python_example_runs():
    names = {}
    exec(blocks("docs/python.md", "python")[0], names)
    assert "fail" in set(names["findings"].status)


def test_the_readmes_commands_run(cli):
    (commands,) = [block for block in blocks("README.md", "sh") if "labelaudit report" in block]
    for line in commands.splitlines():
        words = shlex.split(line, comments=True)
        assert cli(*words[1:]).status == (words[1] == "validate")


def test_the_manifest_snippets_make_a_valid_manifest():
    keys = {}
    for block in (
        blocks("docs/manifest.md", "toml")
        + blocks("docs/checks.md", "toml")
        + blocks("docs/remote.md", "toml")
    ):
        keys |= tomllib.loads(block)
    assert toml_files.validated(model.Manifest, keys, "docs").name == "my_release"


def test_every_manifest_key_and_default_threshold_is_documented(example):
    text = "".join(
        (ROOT / f"docs/{page}.md").read_text() for page in ("manifest", "checks", "remote")
    )
    models = [
        kind
        for kind in (vars(model) | vars(sections)).values()
        if isinstance(kind, type) and issubclass(kind, toml_files.Section)
    ]
    assert [
        key
        for section in models
        for key in section.model_fields
        if not re.search(rf"\b{key}\b", text)
    ] == []
    defaults = one(example, "from settings")
    for key in sections.Thresholds.model_fields:
        assert float(re.search(rf"`{key}` \| ([\d.,]+)", text)[1].replace(",", "")) == defaults[key]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
