import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.rules.quotes import is_quoted
from triage.text.cleaning import clean
from triage.text.markdown import asks_to_reopen, for_the_model
from triage.text.markdown.lines import read_lines
from triage.text.markdown.own_lines import own_lines

UPLOAD = "https://github.com/user-attachments/assets/0a1b"
FORM = """### Checks

- [x] It worked in the previous release
- [ ] I want to send a fix

### What happened?

Saving <b>any</b> file fails, see [the guide](https://docs.example "Guide") for how.
**It broke all our builds.**

![the dialog](https://example.com/a.png)

### Logs

```shell

```

### Is this a regression in v2?

Yes, this worked in an earlier version

### Page

```html
<p> <!-- the first note --> </p>
<!-- never closed
```

### Anything else?

_No response_
"""
PIECES = [
    "<!--",
    "-->",
    "\n",
    "\n\n",
    "```",
    "`",
    "### ",
    "- ",
    "[x] ",
    "> ",
    "    ",
    "|a|\n|-|\n",
    "**",
    "[",
    "]",
]
PIECES += ["![", "](", ")", "<b>", "error: ", "字", "It fails when I save. ", "\ud800", "&#xD800;", "x" * 90]
MARKUP = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=80).map("".join)


def test_a_form_keeps_its_questions_with_their_answers():
    expected = """### Checks
- [x] It worked in the previous release

### What happened?
Saving any file fails, see [the guide](https://docs.example) for how.
**It broke all our builds.**

[image: the dialog]

### Is this a regression in v2?
Yes, this worked in an earlier version

### Page
```html
<p> <!-- the first note --> </p>
<!-- never closed
```"""
    assert for_the_model(FORM, 4000, lambda line: line.startswith(("Yes,", "- ["))) == expected
    assert for_the_model("\ufeff" + FORM.replace("\n", " \r\n"), 4000) == expected


@pytest.mark.parametrize(
    "body",
    [
        "### Tasks\n- [x] Parse\n- [ ] Print\n  1. in colour",
        "| OS | Works |\n| Linux | no |",
        "# Saving a large file loses its last line",
        "**Could it warn first?**",
        "Use `<!-- a -->` or `<!--`, and `Vec<T>`.",
        "````\n```\ninner\n```\n````",
        "> They said so.\n\nI disagree.",
    ],
)
def test_the_reporters_structure_stays(body):
    assert for_the_model(body, 4000) == body


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f'<img alt="Image" src="{UPLOAD}">', "[image]"),
        (f'<video src="{UPLOAD}"></video>', "[video]"),
        (f"{UPLOAD}\n[run.log]({UPLOAD})", "[attachment]\n[attachment: run.log]"),
        ("a | b\n-|-\n1 | 2", "| a | b |\n| 1 | 2 |"),
        ("    <!-- open\n\nafter", "```\n<!-- open\n```\n\nafter"),
    ],
)
def test_uploads_tables_and_indented_code_are_rewritten_plainly(body, expected):
    assert for_the_model(body, 4000) == expected


def test_boilerplate_goes_unless_it_asks_or_answers():
    template = ["Please say what went wrong here.", "What did you run?", "What did you expect?", "OS: Linux"]
    body = "**Bug**\n{}\n\n**Details**\n{}\n\nmake all\n\n{}".format(*template) + "\n\n**System**\nOS: Linux"
    assert for_the_model(body, 4000, template.__contains__) == (
        "**Details**\nWhat did you run?\nmake all\n\n**System**\nOS: Linux"
    )


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- SECRET -->",
        "a <!-- b\nSECRET --> c",
        "<!-- a\n\n```\nSECRET\n```",
        "<div><!-- a\n\nSECRET\n\n```\nSECRET\n```",
        "<div>\n`<!-- SECRET -->`",
        "\\`<!-- SECRET -->`",
        "- a\n\n    <!-- SECRET -->",
        "[//]: # (SECRET)",
        "> [a]: <javascript:b>\n> 'SECRET'",
        "[a][SECRET]\n\n[SECRET]: /b",
        '[a](b((c)) "d\nSECRET")',
        "[](https://a.example/SECRET) [a](<SECRET b>)",
        '<a title="SECRET">a</a> <SECRET> <?SECRET?> <![CDATA[SECRET]]>',
        "<svg>SECRET</svg>",
        "```js SECRET\na\n```",
        "|a|\n|-|\n|b|SECRET|",
        "[^1]: a SECRET note",
        "a\u200b\U000e0041&#xE0041;&#8203;",
    ],
)
def test_hidden_text_stays_out(hidden):
    text = for_the_model(f"Seen.\n\n{hidden}", 4000)
    assert text.startswith("Seen.")
    assert "SECRET" not in text and "&#" not in text and text.isascii()


@pytest.mark.parametrize("fence", ["```\n", ""])
def test_a_long_report_keeps_prose_then_errors_then_dumps(fence):
    packages = "".join(f"package{at}==1.{at}\n" for at in range(1500))
    dump = f"{fence}{packages}error: no disk\n{packages}{fence}"
    body = f"{dump}\n### What happened?\nIt stops when I save it."
    short = for_the_model(body, 800)
    assert short.startswith(f"{fence}package0==1.0\n")
    assert "\n[...]\nerror: no disk\n[...]\n" in short
    assert short.endswith("### What happened?\nIt stops when I save it.")


def test_a_long_section_leaves_room_for_the_next():
    body = "### Story\n" + "Then I tried it once more. " * 200 + "\n### Regression?\nYes"
    assert for_the_model(body, 1000).endswith("[...]\n### Regression?\nYes")


def test_an_excerpt_is_the_first_sentences():
    body = "### Version\n4.1\n### What happened?\nIt stops when I save. " + "Then I tried it once more. " * 20
    assert for_the_model(body, 200).startswith("It stops when I save. Then I tried")


@given(MARKUP, st.integers(1, 8), st.integers(0, 1500))
def test_the_limit_holds(text, repeats, limit):
    assert len(for_the_model(text * repeats, limit).encode()) <= limit


@pytest.mark.parametrize("unit", ["- a\n", "> a\nb\n", "[a\n", "|a|\n|-|\n"])
def test_parsing_stops_at_a_marked_gap(unit):
    lines = read_lines("First words.\n\n" + unit * (65_000 // len(unit)) + "\n\nLast words.")
    assert (lines[0].text, lines[-1].text) == ("First words.", "[...]")


@pytest.mark.parametrize(
    ("quote", "counts"),
    [
        ("Saving any file fails, see [the guide](https://docs.example) for how.", True),
        ("It broke all our builds.", True),
        ("&lt;p> &lt;!-- the first note --> &lt;/p>\n&lt;!-- never closed", True),
        ("Is this a regression in v2?", False),
        ("It worked in the previous release", False),
    ],
)
def test_what_the_model_reads_can_be_quoted_but_not_the_form(quote, counts):
    assert quote in for_the_model(FORM, 4000).replace("<", "&lt;")
    assert is_quoted(quote, [clean(FORM)], 12) == counts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> theirs\n\nMine `x`.<!-- a -->\n```\ncode\n```\n\n    more", "Mine `x`."),
        ("<blockquote>\n\ntheirs\n\n</blockquote>\n\nMine.\n<pre>code</pre>", "Mine."),
        ("Mine.\n\nOn 2 May 2026, Bo <\nbo@a.example> wrote:\n\n> theirs", "Mine."),
        ("On 2 May 2026, Bo wrote:\n> theirs\n\nMine.", "Mine."),
        ("Mine.\n\nAm 2. Mai 2026 schrieb Bo:\ntheirs", "Mine."),
        ("Mine.\n\n________\nFrom: Bo\nSent: Monday\n\ntheirs", "Mine."),
        ("Mine.\n-----Original Message-----\ntheirs", "Mine."),
        ("Here is what I wrote:\nMine.", "Here is what I wrote:\nMine."),
    ],
)
def test_own_prose_leaves_out_quotes_and_the_tail_of_an_email(text, expected):
    lines = own_lines(read_lines(text))
    assert "\n".join(line.text for line in lines if line.kind != "code") == expected


@pytest.mark.parametrize(
    "comment",
    [
        *["/reopen", "Not the same, please /REOPEN.", "Hm.\r\n\r\n`/Reopen` it", "**/reopen**", "(/reopen)"],
        *["请/reopen吧", "> closed\n/reopen", "well.../reopen"],
    ],
)
def test_a_request_to_reopen(comment):
    assert asks_to_reopen(comment)


@pytest.mark.parametrize(
    "comment",
    [
        *["/reopened-by-mistake", "/reopen-x", "I ran `/reopen` elsewhere", "> /reopen", "```\n/reopen\n```"],
        *["https://a.example/?to=/reopen", "close/reopen", "./reopen", "/reopen/a", "/reopen.sh", "~/reopen"],
        *["<!-- /reopen -->", "Thanks\n\nOn 2 May, bot wrote:\nreply with /reopen"],
    ],
)
def test_no_request_to_reopen(comment):
    assert not asks_to_reopen(comment)
