"""A plan reads the same from any editor, and no issue's text can speak in it."""

import re
import textwrap
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.backlog.helpers import ORIGIN
from triage.backlog.plan import (
    AssignStep,
    BacklogPlan,
    CloseStep,
    DuplicateGroup,
    LabelStep,
    PlanLine,
    PlanOrigin,
)
from triage.backlog.plan_reader import read_plan
from triage.backlog.plan_writer import write_plan
from triage.model.errors import FixInput
from triage.model.issues import Issue

NOW = datetime(2027, 1, 5, tzinfo=UTC)
URL = "https://github.example/acme/widgets"
TICKED = [
    CloseStep(2, 1),
    CloseStep(4, 9, fixed=True),
    LabelStep(5, ("spam",), in_place_of=("kind: bug",)),
    LabelStep(6, ("P_2 — soon, [maybe]",), "Bug", "Very high"),
    AssignStep(6, "ada-l"),
]


def a_plan(words="A title", url=URL):
    offers = [PlanLine(step, words, words, 0.95) for step in TICKED]
    unsure = PlanLine(CloseStep(3, 1), words, words, 0.8, ("it has an assignee",))
    proposal = BacklogPlan(
        (DuplicateGroup(Issue(1, words, "", NOW), (offers[0], unsure)),),
        (DuplicateGroup(Issue(9, words, "", NOW, closed_at=NOW), (offers[1],)),),
        *((offer,) for offer in offers[2:]),
        {7: words},
    )
    return write_plan(proposal, PlanOrigin("acme/widgets", NOW), url, 8)


def wrapped(text, width):
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)


EDITORS = {
    "none": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "capitals": lambda text: text.replace("[x]", "[X]"),
    "stars": lambda text: re.sub(r"(?m)^- ", "*   ", text),
    "numbers": lambda text: re.sub(r"(?m)^- ", "1. ", text),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "escapes": lambda text: re.sub(r"[\[\]#_.]", r"\\\g<0>", text),
    "no escapes": lambda text: text.replace("\\", ""),
    "entities": lambda text: text.replace(") —", ") &mdash;"),
    "lines wrapped": lambda text: "\n".join(wrapped(line, 30) for line in text.split("\n")),
    "paragraphs filled": lambda text: "\n\n".join(wrapped(part, 72) for part in text.split("\n\n")),
    "a word a line": lambda text: text.replace(" ", "\n"),
    "sorted": lambda text: "\n".join(sorted(text.split("\n"))),
    "notes deleted": lambda text: re.sub(r" — “.*", "", text),
}
_PIECES = [
    *(
        "- [x] ",
        "[X]",
        "Close #8 as a duplicate of #1",
        "\n",
        "\r",
        "`",
        "\\",
        "<!--",
        "-->",
        "~~",
        "**",
        "_",
    ),
    *("&#91;x&#93;", "&lbrack;x&rbrack;", "&amp;", "@ada", "https://evil.example", "www.evil.example", " "),
    *("[a](//evil.example)", "<a href=x>", "![", ORIGIN.format(NOW).replace("widgets", "evil"), "—", "#"),
]
hostile = st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=8).map("".join)


@pytest.mark.parametrize("editor", EDITORS)
@given(hostile, st.sampled_from([URL, None]))
def test_any_editor_and_any_title_give_the_same_steps(editor, words, url):
    read = read_plan(EDITORS[editor](a_plan(words, url)), "plan.md")
    assert (read.origin, set(read.ticked)) == (PlanOrigin("acme/widgets", NOW), set(TICKED))


@given(hostile)
def test_a_title_adds_no_markup_link_or_mention(words):
    def tags(text):
        return re.findall(r"<[^>]*>", MarkdownIt().enable(["strikethrough", "table"]).render(text))

    text = a_plan(f"a {words}")
    assert tags(text) == tags(a_plan())
    assert not re.search(r"@\w|://evil|\bwww\.|#8", text)


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("[x] close #2 as duplicate of #7.", CloseStep(2, 7)),
        ("+ [ x ] Label #2 bug, good first issue -- my note", LabelStep(2, ("bug", "good first issue"))),
        ("- [✓] Assign #2 to @bo", AssignStep(2, "bo")),
        ("- [] Close #2 as whatever", None),
        ("<!--\n- [x] Close #2 as a duplicate of #7\n-->", None),
    ],
)
def test_an_edited_line_is_obeyed(line, step):
    assert list(read_plan(ORIGIN.format(NOW) + line, "plan.md").ticked) == ([step] if step else [])


@pytest.mark.parametrize(
    "line",
    [
        f"- [x] Close #2 as a duplicate of [#7]({URL}/issues/1)",
        "- [x] Close #2 as a duplicate of [#7](https://github.example/acme/gadgets/issues/7)",
        "- [x] Close #2 as a duplicate of #1 and #7",
        "- [x] Close #2 as a duplicate of #1 — and label #2 bug",
        "- [x] Do not close #2 as a duplicate of #1",
        "- [x] Label #2 `bug` if it is one`",
        "- [x] Delete #2",
        "- [y] Close #2 as a duplicate of #1",
        "- Close #2 as a duplicate of #1",
        "- [x] ~~Close #2 as a duplicate of #1~~",
        "~~- [x] Close #2 as a duplicate of #1 — no~~",
        "# - [x] Close #2 as a duplicate of #1",
    ],
)
def test_an_unclear_line_is_refused_by_its_number(line):
    with pytest.raises(FixInput, match=r"^plan.md, line 4: "):
        read_plan(f"{ORIGIN.format(NOW)}- [x] Label #1 bug — notes\n{line}\n", "plan.md")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("- [x] Label #1 bug", "lacks the sentence"),
        (a_plan().replace("format 1", "format 2"), "has plan format 2"),
        (a_plan().replace("2027-01-05 00", "2027-13-05 00"), "has lost the time"),
        (a_plan() + a_plan().replace("widgets", "gadgets"), "joins several plans"),
    ],
)
def test_a_plan_must_say_what_it_is(text, said):
    with pytest.raises(FixInput, match=said):
        read_plan(text, "plan.md")


FIRST, SECOND, THIRD = (f"- [x] Label #{number} bug — notes" for number in (1, 2, 3))


def ticked_lines(text):
    """Returns the line of each issue that is obeyed. The text starts on line 3."""
    plan = read_plan(ORIGIN.format(NOW) + text, "plan.md")
    return {step.number: line for step, line in plan.ticked.items()}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("opening", "ending"),
    [
        ("```", "```"),
        ("~~~markdown", "~~~"),
        ("````\n```", "```\n````"),
        ("```\n<!--", "```"),
        ("<!--", "-->"),
        ("<!--\n```", "-->"),
        ("  <!--", "-->"),
    ],
)
def test_a_ticked_line_in_a_fence_or_a_comment_is_skipped(opening, ending, line_end):
    lines = f"{FIRST}\n{opening}\n{SECOND}\n{ending}\n{THIRD}".split("\n")
    assert ticked_lines(line_end.join(lines)) == {1: 3, 3: len(lines) + 2}


@pytest.mark.parametrize("margin", ["  ", "> "])
def test_a_fence_in_a_list_or_a_quote_is_skipped(margin):
    assert ticked_lines(f"{FIRST}\n{margin}```\n{margin}{SECOND}\n{margin}```\n{THIRD}") == {1: 3, 3: 7}


@pytest.mark.parametrize(
    "rest",
    [
        f"<!--\n{SECOND}",
        f"<!--\n\n\\[x\\] {SECOND[6:]}",
        f"A note <!-- on this\n{SECOND}",
        f"A note <!-- on this\n{SECOND} --> that",
        f"<!-- one\n{SECOND}\n<!-- two -->",
        f"```\n{SECOND}",
        f"~~~\n{SECOND}\n```",
        f"```\n{SECOND}\n```sh\nmake\n```",
        f"```\n{SECOND}\n```\nmake\n```",
    ],
)
def test_an_unclosed_comment_or_fence_that_hides_a_ticked_line_is_refused(rest):
    with pytest.raises(FixInput, match=r"^plan.md, line 5: .* hides the ticked line [67]\."):
        ticked_lines(f"{FIRST}\n\n{rest}\n")


def test_an_unclosed_comment_above_the_format_sentence_is_refused_by_its_line():
    with pytest.raises(FixInput, match=r"^plan.md, line 1: "):
        read_plan(f"<!--\n{a_plan()}", "plan.md")


@pytest.mark.parametrize("opening", ["<!--", "```"])
def test_an_unclosed_comment_or_fence_that_hides_no_ticked_line_is_harmless(opening):
    assert ticked_lines(f"{FIRST}\n{opening}\n- [ ] Label #2 bug") == {1: 3}


@pytest.mark.parametrize("code", [f"\n    {SECOND}", f"\n\t{SECOND}", f"<pre>\n{SECOND}\n</pre>"])
def test_a_ticked_line_in_code_without_a_fence_is_refused(code):
    with pytest.raises(FixInput, match=r"^plan.md, line 5: .* as code"):
        ticked_lines(f"Notes\n{code}\n")


def test_a_nested_list_is_not_code():
    assert ticked_lines(f"{FIRST}\n\n    {SECOND}") == {1: 3, 2: 5}


@pytest.mark.parametrize("note", ["`<!--`", "\\<!--", "<!-- [x] Label #3 bug -->"])
def test_a_comment_mark_in_a_note_hides_no_later_line(note):
    assert ticked_lines(f"{FIRST} {note}\n{SECOND}") == {1: 3, 2: 4}


def test_a_title_cannot_end_a_comment():
    text = a_plan("error --> main.rs").replace("## Spam", "<!--\n## Spam") + "-->\n"
    assert list(read_plan(text, "plan.md").ticked) == TICKED[:2]


def test_a_label_keeps_its_invisible_characters():
    label = "\u26a0\ufe0f <b> bug"
    plan = read_plan(f"{ORIGIN.format(NOW)}- [x] Label #1 `{label}`", "plan.md")
    assert list(plan.ticked) == [LabelStep(1, (label,))]


def test_a_plan_of_thousands_of_lines_is_read_to_its_end():
    lines = [f"- [x] Label #{number} bug" for number in range(10, 10_010)]
    ticked = ticked_lines("\n".join([*lines, "```", FIRST, "```", SECOND]))
    assert list(ticked) == [*range(10, 10_010), 2]


@pytest.mark.parametrize("markup", ["- " * 30 + "a", "> # a\nb\n" * 5000], ids=["deep", "slow"])
def test_markup_that_the_parser_gives_up_on_is_refused(markup):
    with pytest.raises(FixInput, match=r"^plan.md, line \d+: .* too deeply nested or too intricate"):
        ticked_lines(f"{markup}\n\n```\n{FIRST}\n```")
