"""Reading issue forms and Markdown templates."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.model.repository import Form
from triage.project.forms import read_forms

FORM = """\
name: Bug report
description: Something broke
labels: ["kind/bug", needs triage]
type: Bug
assignees: "@ada, bo"
body:
  - type: markdown
    attributes: {value: Thanks for your time!}
  - type: textarea
    attributes:
      label: What happened?
      placeholder: Tell us
      value: |
        1. Go to

        2. Click
  - type: dropdown
    attributes: {label: Did it work before?, options: [Yes, No, 3.10]}
  - type: checkboxes
    attributes:
      label: Checks
      options:
        - {label: I searched, required: true}
"""
TEMPLATE = (
    "---\nname: Idea\nabout: Suggest one\nlabels: enhancement, new\nassignees: ''\n---\n\n## Why\n---\n"
)


@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.replace("\n", "  \n")],
)
def test_forms_and_templates_read_the_same_however_they_were_saved(saved):
    lines = [
        "What happened?",
        "1. Go to",
        "2. Click",
        "Did it work before?",
        "Yes",
        "No",
        "3.10",
        "Checks",
        "I searched",
    ]
    assert read_forms([("bug.YML", saved(FORM)), ("idea.md", saved(TEMPLATE))]) == (
        Form(
            "bug.YML",
            "Bug report",
            "Something broke",
            ("kind/bug", "needs triage"),
            "Bug",
            ("ada", "bo"),
            tuple(lines),
        ),
        Form("idea.md", "Idea", "Suggest one", ("enhancement", "new"), text=("## Why", "---")),
    )


def test_rules_in_a_template_are_not_front_matter():
    (form,) = read_forms([("old.md", "Steps\n---\nlabels: bug\n---\n")])
    assert (form.labels, form.text) == ((), ("Steps", "---", "labels: bug"))


def test_what_is_not_a_form_is_skipped():
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 10))
    broken = ["labels: [", "- a list", "", "[" * 100_000, "a: &a [*a]", bomb, "name: \0"]
    files = [("config.yml", "blank_issues_enabled: false"), ("logo.png", "x"), ("bad.md", "---\n[\n---\n")]
    files += [("form.yml", text) for text in broken]
    assert [form.file for form in read_forms([*files, ("bug.yml", FORM)])] == ["bug.yml"]


pieces = ["---\n", "labels: ", "body: ", "attributes: ", "options: ", "label: ", "type: ", *"[]{},a\n ", "- "]


@given(st.sampled_from(["a.yml", "a.md"]), st.lists(st.sampled_from(pieces)).map("".join) | st.text())
def test_any_text_gives_clean_strings_or_no_form(name, text):
    untidy = "---\nlabels: ' bug, , new '\nassignees: [' @ada ', '']\n---\n  Steps \n\n"
    control, *forms = read_forms([("untidy.md", untidy), (name, text)])
    assert (control.labels, control.assignees, control.text) == (("bug", "new"), ("ada",), ("Steps",))
    for form in forms:
        assert all(line and line == line.strip() for line in (*form.labels, *form.assignees, *form.text))
