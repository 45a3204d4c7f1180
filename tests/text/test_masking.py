"""Pasted tokens are masked where text enters. Those here are made up, and in pieces for secret scanners."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.github.client import connect
from tests.harness import CRASH, OUTAGE, OUTAGE_BODY, P0
from tests.standins.claude import prompt
from tests.standins.runner import schedule
from triage.github import parse
from triage.model.errors import FixInput
from triage.replay.format import read_tracker, tracker_lines
from triage.text.masking import MASK, masked


def noise(length):
    return ("q7Zw" * length)[:length]


TOKEN = "gh" + "p_" + noise(36)
JWT = "ey" + f"J{noise(20)}.ey" + f"J{noise(30)}.{noise(43)}"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
SECRETS = [
    TOKEN,
    JWT,
    "gh" + "s_123456_" + JWT,
    "github" + f"_pat_{noise(22)}_{noise(59)}",
    "sk-" + f"ant-api03-{noise(93)}AA",
    "sk-" + f"{noise(20)}T3Blbk" + f"FJ{noise(20)}",
    "sk-" + f"proj-{noise(74)}T3Blbk" + f"FJ{noise(74)}",
    *(start + "IA" + noise(16).upper() for start in ("AK", "AS")),
    "xox" + f"b-1234567890-1234567890-{noise(24)}",
    "xapp" + f"-1-A0123456789-1234567890-{noise(64)}",
    "hooks.slack" + f".com/services/T01234567/B01234567/{noise(24)}",
    "AI" + "za" + noise(35),
    "npm" + "_" + noise(36),
    "pypi" + "-AgEIcHlwaS5vcmc" + noise(70),
    "gl" + "pat-" + noise(20),
    "hf" + "_" + noise(34),
    *(start + "_live_" + noise(24) for start in ("sk", "rk")),
    "wh" + "sec_" + noise(32),
    f"{BEGIN}\n{noise(64)}\n{noise(64)}\n{noise(10)}==\n{END}",
    f"{BEGIN}\\n{noise(64)}\\n{noise(10)}==\\n{END}",
    f"{BEGIN}\r\nProc-Type: 4,ENCRYPTED\r\n\r\n{noise(64)}\r\n{END}",
    f"{BEGIN}\n> {noise(64)}\n> {noise(64)}",
]
LABELLED = [
    ("aws_secret_access_key = {}", noise(40)),
    ("AWS_SECRET_ACCESS_KEY={}", noise(40)),
    ('"SecretAccessKey": "{}"', noise(40)),
    ("https://ada:{}@example.com/simple", noise(8)),
    ("postgres://ada@example.com:{}@db:5432/shop", f"p@{noise(8)}"),
    ("redis://:{}@cache", f"${noise(8)}"),
]
CASES = [("{}", secret) for secret in SECRETS] + LABELLED
ORDINARY = [
    "https://ada:${TOKEN}@example.com https://ada:$TOKEN@example.com https://ada:%TOKEN%@example.com",
    "https://ada:<password>@example.com https://ada:****@example.com https://user:my_token@example.com",
    "http://localhost:8080/@scope/name http://localhost:8080?to=ada@example.com",
    "ssh://git@example.com:22/tools.git@v1 ssh://[git@example.com](mailto:git@example.com)",
    "sha256:" + "0123456789abcdef" * 4,
    "AWS_SECRET_ACCESS_KEY=${{ secrets.AWS_SECRET_ACCESS_KEY }}",
    "hf_hub_download npm_config_registry task-admin-page-for-all-of-the-users-in-a-team ghp_... sk-ant-...",
    f"It starts with {BEGIN} and ends with {END}.",
]


@pytest.mark.parametrize(("context", "secret"), CASES, ids=range(len(CASES)))
@settings(max_examples=15)
@given(before=st.text() | st.sampled_from(["\x1b[32m", "Bearer%20"]), after=st.text())
def test_a_secret_is_masked_and_the_text_around_it_is_kept(context, secret, before, after):
    text = f"{before}{context.format(secret)}, {after}"
    assert masked(text) == f"{before}{context.format(MASK)}, {after}"


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_hashes_and_placeholders_are_kept(text):
    assert masked(text) == text


PIECES = [*SECRETS, BEGIN, END, MASK, noise(40), "://", "secret_access_key=", "sk-", "eyJ", *":@/.-$[] \n"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_masking_twice_changes_nothing(text):
    assert masked(masked(text)) == masked(text)


@pytest.mark.parametrize("piece", ["eyJ", "sk-", "://a:", ":@", BEGIN, f"{BEGIN}{noise(40)} "], ids=range(6))
def test_a_token_is_found_after_a_megabyte_of_false_starts(piece):
    assert masked(f"{piece * (2**20 // len(piece))} {TOKEN}").endswith(f" {MASK}")


# The control has one letter of the prefix changed, so it has no known shape.
with_control = pytest.mark.parametrize(
    ("pasted", "shown"), [(TOKEN, False), ("x" + TOKEN[1:], True)], ids=["token", "control"]
)


def holds_token(text):
    return noise(12).lower() in text.lower()


@with_control
def test_a_pasted_token_reaches_no_prompt_report_or_cache(repo, pasted, shown):
    repo.installed()
    title, cache = f"{OUTAGE} {pasted}", repo.folder / "cache"
    issue = repo.world.open(title, f"{OUTAGE_BODY} I used {pasted}", minutes=10)
    repo.world.comment(issue, f"It fails with {pasted} too.", by=issue.author)
    repo.claude.verdicts[masked(title)] = P0
    step = repo.run(schedule(), cache_dir=cache)
    assert step.status == 0 and "p0" in issue.labels
    asked = prompt(repo.claude.calls[0])
    # The comment is shown twice: as part of the report, and as words that no triage has read.
    assert (asked.count(pasted), asked.count(MASK)) == ((4, 0) if shown else (0, 4))
    places = {
        "summary": step.summary,
        "log": step.log,
        "outputs": json.dumps(step.outputs),
        "Slack": json.dumps(repo.slack.messages),
        "cache": "".join(path.read_text("latin-1") for path in cache.rglob("*") if path.is_file()),
    }
    assert {name: holds_token(text) for name, text in places.items()} == dict.fromkeys(places, shown)


@with_control
def test_the_cut_of_a_long_comment_leaves_no_part_of_a_token(repo, pasted, shown):
    issue = repo.crash()
    start = "word " * (parse.CUT_COMMENT // 5 - 6)
    repo.world.comment(issue, f"{start}{pasted} {'word ' * 9000}", by=issue.author)
    repo.world.comment(issue, "more " * 9000, by="passer-by")
    repo.triage(issue)
    assert holds_token(prompt(repo.claude.calls[0])) == shown


@with_control
def test_a_token_in_a_tracker_file_is_neither_written_again_nor_shown_in_an_error(tmp_path, pasted, shown):
    post = {"created_at": "2027-01-01T00:00:00Z", "author": "ada", "body": pasted}
    row = post | {"number": 1, "title": f"{CRASH} {pasted}", "comments": [post]}
    path = tmp_path / "issues.jsonl"
    path.write_text(json.dumps(row))
    assert "".join(tracker_lines(read_tracker(path))).count(pasted if shown else MASK) == 3
    path.write_text(json.dumps(row | {"body": [pasted]}))
    with pytest.raises(FixInput) as error:
        read_tracker(path)
    assert holds_token(str(error.value)) == shown


@with_control
def test_earlier_bodies_and_the_titles_of_duplicates_are_masked(repo, pasted, shown):
    issue = repo.crash(body=pasted)
    repo.world.edit(issue, "Removed.")
    repo.world.close(repo.world.open(pasted), duplicate_of=issue.number)
    read = connect(repo).read([issue.number])[issue.number]
    assert [read.revisions[0].body, read.events[-1].subject] == [pasted if shown else MASK] * 2
