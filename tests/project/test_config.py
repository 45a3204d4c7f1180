"""Reading `.github/triage.yml`, as people really write it."""

import json
import tracemalloc

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.standins.runner import ROOT
from triage.model.errors import FixInput
from triage.project.config import Config, Reply, config_schema, parse_config

CLEAN = "duplicates: suggest\nfallback-owner: [ada]\nlabels:\n  bug: kind/bug\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n"),
        CLEAN.replace(" ", "\xa0"),
        "---\n" + CLEAN + "teams:\n  # acme/core: [bo]\n",
        'Duplicates: SUGGEST\nfallback_owner: " @ada "\nLabels: {Bug: " kind/bug"}',
    ],
)
def test_spelling_and_saving_make_no_difference(text):
    assert parse_config(text) == parse_config(CLEAN) != Config()


def test_an_empty_file_is_the_defaults_and_off_is_not_false():
    assert parse_config("# nothing yet\n") == parse_config(None) == Config()
    assert parse_config("duplicates: off").duplicates == "off"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\nthresholds:\n  clsoe: 0.95", "line 4: `thresholds.clsoe`: unknown key. Did you mean `close`?"),
        (
            "teams:\n  acme/core:\n    lable: core",
            "line 3: `teams.acme/core.lable`: unknown key. Did you mean `label`?",
        ),
        ("thresholds: {banana: 1}", "unknown key. The keys here are `low-confidence`, `suggest`, `close`."),
        (
            "native-priority: {p4: Someday}",
            "line 1: `native-priority.p4`: unknown key. The keys here are `p0`",
        ),
        ("native-priority: [High]", "expected true, false, or `key: value` lines"),
        ("assignment: [bug, spam]", "`assignment`: expected true, false, or a list from bug, feature"),
        ("priority: [bug, p0]", "`priority`: expected true, false, or a list from bug, feature"),
        ("labels:\n  needs-triage: null", "line 2: `labels.needs-triage`: this cannot be empty or null"),
        ("labels: {auto-triaged: null}", "`labels.auto-triaged`: this cannot be empty or null"),
        ("comments: {closed: null}", "`comments.closed`: this cannot be empty or null"),
        ("thresholds: {close: null}", "`thresholds.close`: this cannot be empty or null"),
        ("type: true\nassignment:", "line 2: `assignment`: this cannot be empty or null"),
        ("thresholds: {suggest: off}", "`thresholds.suggest`: expected a number from 0 to 1"),
        ("extra-labels: {windows: false}", "`extra-labels.windows`: Input should be a valid string"),
        ("slack-ids: {P0: U012AB3CD}", "`slack-ids.P0`: an id belongs to a GitHub login or a team"),
        ("teams: {storage: [ada]}", "`teams.storage`: name the team as CODEOWNERS does"),
        ("teams: {acme/all: [acme/core]}", "a team does not work here"),
        ("away: [acme/core]", "`away`: a team does not work here"),
        ("robots: [acme/bots]", "`robots`: a team does not work here"),
        ("ignore: {authors: [acme/core]}", "`ignore.authors`: a team does not work here"),
        ("\nextends: https://github.com/acme/policy", "line 2: `extends`: expected OWNER/REPO"),
        ("extends: acme/policy@v1", "`extends`: expected OWNER/REPO"),
        ("labels: {bug: []}", "line 1: `labels.bug`"),
        ("labels: {bug: [a, b], p1: [c, B]}", "`b` cannot mean both bug and p1"),
        ("replies:\n  My_Reply: {when: a, say: b}", "line 2: `replies.My_Reply`: a reply's name is up to 30"),
        ("replies:\n  ask: {when: a}", "line 2: `replies.ask.say`: this key is required."),
        ("replies:\n  ask: {when: a, say: b, waits: true}", "line 2: `replies.ask`: `waits` needs a `label`"),
        ("replies:\n" + "".join(f"  r{n}: {{when: a, say: b}}\n" for n in range(21)), "at most 20"),
        ("slack-ids: {ada: '!channel'}", "`slack-ids.ada`: expected a Slack member id"),
        ("slack-ids: {ada: C012AB3CD}", "expected a Slack member id"),
        ("slack-ids: {ada: SECURITYTEAM}", "expected a Slack member id"),
        ("slack-ids: {ada: 'U012AB3CD> <!here'}", "expected a Slack member id"),
        ("comments: {related: 'See {original}'}", "include {issues}"),
        ("thresholds: {close: 90}", "line 1: `thresholds.close`: Input should be less than or equal to 1"),
        ("thresholds: {close: 0.5}", "`close` must not be below `suggest`"),
        ("type: true\nType: false", "line 2: `Type` is set twice"),
        ("fallback-owner: @ada", "Put quotes around names that start with @"),
        ("labels:\n\tbug: x", "Indent with spaces"),
        ("away:\n  - ada\n  - not a login", "line 3: `away`: expected a GitHub login"),
        ("comments:\n  closed: Bye.", "line 2: `comments.closed`: include {original}"),
        ("comments:\n  closed: See {original}\n  duplicate: {original}", "line 3: `comments.duplicate`"),
        ("- type", "expected `key: value` lines"),
        ("labels: {bug: x, p1: X}", "`x` cannot mean both bug and p1"),
        ("guidance: 2027-13-45", "not valid YAML"),
        ("guidance: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("guidance: " + "x" * 200_000, "larger than the limit of 128 KB"),
        ("[" * 5000, "nested more than 20 levels"),
        ("away: &a [*a]", "nested more than 20 levels"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(FixInput) as error:
        parse_config(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    "entry", ["[{0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}]", "{{<<: [{0}, {0}, {0}, {0}, {0}]}}"]
)
def test_an_alias_bomb_is_refused_in_little_memory(entry):
    text = "a0: &a0 {x: y}\n" + "".join(f"a{n}: &a{n} {entry.format(f'*a{n - 1}')}\n" for n in range(1, 10))
    tracemalloc.start()
    with pytest.raises(FixInput, match="limit of 20,000 values"):
        parse_config(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000


keys = st.sampled_from([*config_schema()["properties"], "bug", "members", "label", "close", "authors", "a/b"])
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.dates()
    | st.binary(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys | st.integers(), inner, max_size=3),
)
noise = st.lists(st.sampled_from([*"[]{}:,-&*!|>?%@ \n'\"", "a", "!!int ", "!!set ", "<<", "type"])).map(
    "".join
)


@settings(max_examples=400)
@given(
    st.dictionaries(keys, values, max_size=3).map(lambda d: yaml.safe_dump(d, sort_keys=False))
    | noise
    | st.text()
)
def test_any_text_is_a_config_or_a_clear_error(text):
    try:
        assert isinstance(parse_config(text, "own.yml"), Config)
    except FixInput as error:
        assert str(error).startswith(("own.yml", "The config extends"))


def test_the_published_schema_is_current_and_accepts_the_example():
    published = json.loads((ROOT / "triage.schema.json").read_text())
    assert published == config_schema(), "run `make schema`"
    example = (ROOT / "examples/triage.yml").read_text()
    jsonschema.validate(yaml.safe_load(example), published)
    assert parse_config(example).model_fields_set == set(Config.model_fields)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"prioritty": False}, published)


def test_replies_parse_with_a_question_mark_inside_braces():
    config = parse_config(
        "replies:\n"
        "  reproducer: { when: A bug without steps, say: Can you add one?, label: needs-mre, waits: true }\n"
        "  forum: { when: A usage question, say: Tried the forum? It is faster. }\n"
    )
    assert config.replies == {
        "reproducer": Reply(
            when="A bug without steps", say="Can you add one?", label="needs-mre", waits=True
        ),
        "forum": Reply(when="A usage question", say="Tried the forum? It is faster."),
    }


@pytest.mark.parametrize(
    ("value", "assigned"),
    [
        ("true", ["bug p3", "docs p0", "docs p3"]),
        ("'yes'", ["bug p3", "docs p0", "docs p3"]),
        ("[Bug, P0]", ["bug p3", "docs p0"]),
        ("bug, p0", ["bug p3", "docs p0"]),
        ("false", []),
        ("[]", []),
    ],
)
def test_assignment_may_list_types_and_priorities(value, assigned):
    config = parse_config(f"assignment: {value}")
    issues = ["bug p3", "docs p0", "docs p3", "spam p0"]
    assert [issue for issue in issues if config.assigns(*issue.split())] == assigned
    assert bool(config.assignment) == bool(assigned)


def test_one_label_with_a_comma_stays_one_label():
    chosen = parse_config(
        "labels: {bug: 'broken, badly', feature: [idea, 7], spam: null}"
    ).labels.configured()
    assert chosen == {"bug": ("broken, badly",), "feature": ("idea", "7"), "spam": ()}


def test_slack_ids_are_found_however_the_handle_is_written():
    config = parse_config("slack-ids: {'@Ada': U012AB3CD, acme/Core: S012AB3CD}")
    assert [config.slack_id(name) for name in ("ada", "@ACME/core", "bo")] == ["U012AB3CD", "S012AB3CD", None]


def test_no_default_comment_makes_github_mark_a_duplicate():
    wordings = Config().comments.model_dump()
    assert "duplicate" in wordings
    assert not [text for text in wordings.values() if "duplicate of" in text.lower()]
