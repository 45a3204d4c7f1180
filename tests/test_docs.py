"""action.yml, the settings and the reference stay in step."""

import re
from dataclasses import fields

from tests.standins.runner import ROOT, action_metadata
from triage.entry.action import INPUTS
from triage.model.settings import ENVIRONMENT, Settings
from triage.project.config import config_schema
from triage.run.outcome import Record


def table(page, heading):
    """The rows of the first table under a heading, as lists of cells."""
    section = (ROOT / "docs" / page).read_text().split(f"\n## {heading}\n")[1]
    rows = re.search(r"(?m)(^\|.*\n)+", section)[0].splitlines()[2:]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def names(rows):
    return [name for row in rows for name in re.findall("`(.*?)`", row[0])]


def test_inputs_and_their_defaults_agree_everywhere():
    declared = {name: spec.get("default", "") for name, spec in action_metadata()["inputs"].items()}
    assert {row[0].strip("`"): row[1].strip("`") for row in table("configuration.md", "Inputs")} == declared
    given = {name.replace("-", "_"): value for name, value in declared.items()}
    assert sorted(given) == sorted(INPUTS)
    assert Settings.load(given | {"github_token": "", "config": ""}, {}) == Settings()


def test_outputs_agree_everywhere(repo):
    written = repo.triage(repo.crash()).outputs
    assert names(table("configuration.md", "Outputs")) == list(action_metadata()["outputs"]) == list(written)


def test_config_keys_record_fields_and_variables_are_documented():
    assert names(table("configuration.md", "Config keys")) == list(config_schema()["properties"])
    assert set(names(table("command-line.md", "Records"))) == {field.name for field in fields(Record)} - {
        "writes",
        "evidence",
        "history",
    }
    variables = {name for group in ENVIRONMENT.values() for name in group if not name.startswith("ACTIONS_")}
    assert variables <= set(re.findall(r"\w+", str(table("command-line.md", "Environment"))))


def test_the_readme_shows_the_minimal_workflow():
    assert (ROOT / "examples/workflows/minimal.yml").read_text() in (ROOT / "README.md").read_text()


def test_links_between_pages_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in (heading.replace(" ", "-") for heading in headings), (
                    f"{page.name}: #{anchor}"
                )
