import re
from dataclasses import fields

import pytest
from conftest import ROOT

import wordclf_fast as wf
from examples import run_page


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/api.md",
        "docs/command-line.md",
        "docs/models.md",
        "docs/recipes.md",
        "docs/languages.md",
        "docs/words.md",
        "docs/forms.md",
        "docs/tables.md",
        "docs/documents.md",
        "docs/report.md",
    ],
)
def test_examples_run(page, tmp_path):
    assert run_page(ROOT / page, tmp_path)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_and_recipe_field_is_described():
    api, models = ((ROOT / "docs" / f"{page}.md").read_text("utf-8") for page in ("api", "models"))
    assert [name for name in wf.__all__ if f"`{name}" not in api] == []
    assert [field.name for field in fields(wf.Recipe) if f"`{field.name}`" not in models] == []
