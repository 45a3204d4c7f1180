import subprocess
import sys
import time
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.search.terms import terms
from triage.text.cleaning import clean, is_error, prose_and_code, split_title, visible

PIECES = [
    "<!--",
    "-->",
    "<!",
    "--",
    "\u200b",
    "\r",
    "\n",
    "```",
    "### ",
    "![",
    "](",
    ")",
    "error: ",
    "字",
    " ",
]
MARKUP = st.lists(st.sampled_from([*PIECES, "<img>", "<details>"]) | st.text(max_size=8)).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a<!-- close\nthis -->b", "ab"),
        ("a<!\u200b-- hidden -->b", "ab"),
        ("seen\n<!-- never closed\nhidden", "seen\n"),
        ("the `<!--` token breaks it", "the `<! --` token breaks it"),
        ("one\r\ntwo\rthree\tfour", "one\ntwo\nthree\tfour"),
        ("\x1b[31merror\x1b[0m\x00", "error"),
        ("a\u202eb\U000e0041c\ufe0f\ud800", "abc"),
    ],
)
def test_comments_and_invisible_characters_are_not_visible(text, expected):
    assert visible(text) == expected


def test_no_control_or_format_character_is_visible():
    hidden = "".join(c for c in map(chr, range(0x110000)) if unicodedata.category(c) in ("Cc", "Cf", "Cs"))
    assert set(visible(hidden)) == {"\n", "\t"}


@given(MARKUP)
def test_cleaning_leaves_no_comment(text):
    assert visible(visible(text)) == visible(text)
    assert "<!--" not in visible(text) + clean(text)


def test_clean_drops_the_form_and_keeps_the_report():
    body = """### Checks

- [x] I searched the tracker

### What happened?

Saving fails in `src/io/save.py`. ![shot](https://example.com/a.png)
https://github.com/user-attachments/assets/0a1b

**Logs**

```sh
### not a heading
- [ ] not a checklist
```

### Anything else?

_No response_
"""
    assert (
        clean(body)
        == "Saving fails in `src/io/save.py`.\n\n```sh\n### not a heading\n- [ ] not a checklist\n```"
    )


def test_clean_keeps_a_heading_that_is_the_error():
    assert clean("## TypeError: bad operand") == "## TypeError: bad operand"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("```\n<!-- a -->\n<!-- b\n```\nafter", "```\n<! -- a -->\n<! -- b\n```\nafter"),
        ("- ```\n  <!-- a\n  ```\n<!-- b -->", "- ```\n  <! -- a\n  ```"),
        ("see\n\n    <!-- a\n\nafter", "see\n\n    <! -- a\n\nafter"),
        ("`<!--` and `-->` <!-- b -->", "`<! --` and `-->`"),
        ("<!--\n```\n\n-->\nseen<!-- a\nb -->", "seen"),
        ("- item\n\n    <!-- a -->", "- item"),
        ("seen\n<!-- never closed\n\nhidden", "seen"),
        ('[//]: # (a)\n[b](https://b.example "c")', "[b](https://b.example)"),
        ("### Output of `tool -V`\n## Has it failed since v2?\n1. [x] Yes", ""),
        ("**Steps**\n**It broke after the upgrade.**", "**It broke after the upgrade.**"),
    ],
)
def test_clean_keeps_what_github_shows(body, expected):
    assert clean(body) == expected


def test_search_text_needs_no_markdown_parser():
    check = "import sys, triage.text.cleaning; sys.exit('markdown_it' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_error_lines_count_as_prose():
    prose, code = prose_and_code("It stops.\n```\nx = 1\nerror: no disk\n```")
    assert prose == "It stops. error: no disk"
    assert "x = 1" in code


@pytest.mark.parametrize(
    "line", ["KeyError", "error[E0308]: types", "npm ERR! 404", "Ошибка: нет файла", "连接失败"]
)
def test_an_error_message_is_recognised(line):
    assert is_error(line)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("crashes", "Crashing"),
        ("parseConfig", "parse_config"),
        ("--dry-run", "dry run"),
        ("保存文件时程序崩溃", "一保存就崩溃"),
        ("ファイルを保存できない", "保存に失敗"),
        ("ошибка сохранения", "Ошибки"),
        ("파일을 저장할 때", "파일이"),
        ("ＪＳＯＮ", "读取json"),
    ],
)
def test_terms_match_across_forms_of_a_word(one, other):
    assert set(terms(one)) & set(terms(other))


@given(st.text())
def test_a_term_is_never_empty_or_spaced(text):
    assert all(term and " " not in term for term in terms(text))


@pytest.mark.parametrize(
    ("title", "parts"),
    [
        ("[Bug]: No sound", ("[Bug]:", "No sound")),
        ("docs: fix a link", ("docs:", "fix a link")),
        ("【问题】没有声音", ("【问题】", "没有声音")),
        ("std::fs is slow", ("", "std::fs is slow")),
        ("[Bug]", ("", "[Bug]")),
    ],
)
def test_a_title_is_split_after_its_tag(title, parts):
    assert split_title(title) == parts


@pytest.mark.parametrize(
    "unit",
    [
        *PIECES,
        *["a", "aA", "a-", "_", "`", "*", "#", "[", "![a](", "<img ", "\x1b[1", "\u0301\u0316", "- [ ] "],
        *["https://github.com/a", "error[", "error: x\n", "\n<!--", "```\n"],
    ],
)
def test_hostile_bodies_take_linear_time(unit):
    body = (unit * 65_536)[:65_535] + "!"
    started = time.process_time()
    for function in (clean, terms, split_title, prose_and_code):
        function(body)
    assert time.process_time() - started < 1
