import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from triage.model.issues import PRIORITIES, TYPES
from triage.model.repository import Form, Label, Repository
from triage.project.config import parse_config
from triage.project.labels import MARK, ROLES, Vocabulary


def vocabulary(*labels, config="", **repository):
    labels = tuple(Label(label) if isinstance(label, str) else label for label in labels)
    return Vocabulary(Repository("a/b", labels=labels, **repository), parse_config(config))


def levels(labels):
    return [labels.name(labels.on_scale(level)) for level in PRIORITIES]


@pytest.mark.parametrize(
    ("role", "spellings"),
    [
        (
            "bug",
            ["Bug", "kind/bug", "C-bug", "type: bug", "Type: Bug 🐛", ":bug: bug", "type:bug", "Issue-Bug"],
        ),
        ("feature", ["enhancement", "kind/feature", "C-enhancement", "feature-request", "✨ Feature"]),
        ("docs", ["documentation", "doc", "kind/documentation", "A-docs", "type: docs (cleanup)"]),
        ("p0", ["P0", "priority/critical-urgent", "P-critical", "p0 - blocker", "Priority 1"]),
        ("p1", ["P1", "P-high", "priority: high", "High Priority", "priority/p1"]),
        (
            "bug",
            ["00 - Bug", "0.kind: bug", "[Type] Bug", "type::bug", "type_bug", "バグ", "🐞 fix", "Ошибка"],
        ),
        ("feature", ["c: new feature", "Type: Idea", "Amélioration", "feature: proposal", "新功能"]),
        ("question", ["Question/Not a bug", "talk: question", "request:question", "type:help", "Dúvida"]),
        ("p0", ["urgent", "[Pri] BLOCKER", "Priority: 🚨 Urgent", "severity: critical", "優先度: 緊急"]),
        ("needs-triage", ["status/0-triage", "untriaged", "triage me", "needs/triage", "To be triaged"]),
        ("p2", ["priority:medium", "P-medium", "🟨 priority: medium", "Prioridade: Média"]),
        ("needs-triage", ["needs triage", "S-needs-triage", "status: needs-triage"]),
    ],
)
def test_common_spellings_are_recognised(role, spellings):
    assert [vocabulary(name).name(role) for name in spellings] == spellings


def test_look_alikes_are_not_recognised():
    types = ["docstring", "metabug", "not a bug", "S-bug-has-test", "T-rustdoc", "A-doctests", "suppression"]
    features = ["C-feature-accepted", "A-target-feature"]
    priorities = ["high", "P-windows", "needs priority", "p2p", "py3", "python312"]
    labels = vocabulary(*types, *features, *priorities)
    assert [labels.name(role) for role in (*TYPES, *PRIORITIES)] == [*TYPES, *PRIORITIES]
    assert not any(map(labels.is_priority, priorities))
    control = vocabulary(*types, *features, *priorities, "defect", "P-high")
    assert (control.name("bug"), control.name("p1")) == ("defect", "P-high")


@pytest.mark.parametrize(
    ("names", "config", "problem", "suggested"),
    [
        (["bug", "defect"], "", "`bug` or `defect` could mean bug, so neither is applied", "bug"),
        (
            ["bug", "defect", "バグ"],
            "",
            "`bug` or `defect` or `バグ` could mean bug, so none is applied",
            "bug",
        ),
        ([Label("bug", archived=True)], "", "`bug` is archived, so none is applied", "LABEL"),
        (["bug"], "labels: {p1: bug}", "`bug` already means p1, so none is applied", "LABEL"),
    ],
)
def test_a_role_without_a_label_says_why_and_what_to_configure(names, config, problem, suggested):
    advice = f'Choose one in the config: `labels: {{bug: "{suggested}"}}`.'
    assert vocabulary(*names, config=config).ambiguity("bug") == f"{problem}. {advice}"


def test_two_candidates_are_ambiguous_but_either_counts_on_an_issue():
    labels = vocabulary("C-enhancement", "C-feature", "documentation", "area/docs")
    assert (labels.name("feature"), labels.name("docs")) == (None, "documentation")
    assert labels.type_of(["C-feature", "area/docs"]) == "feature"


def test_a_projects_other_types_and_priorities_count_as_set():
    labels = vocabulary("kind/bug")
    assert labels.is_type("kind/cleanup") and not labels.is_type("C-parser")
    assert labels.is_priority("P4") and labels.is_priority("priority/awaiting-more-evidence")


@given(st.lists(st.text(min_size=1, max_size=20) | st.sampled_from(["bug", "Bug!", "p1", "P-high", "docs"])))
def test_every_name_that_is_used_maps_back_to_its_role(names):
    labels = vocabulary(*names)
    for role in (*TYPES, *PRIORITIES):
        if name := labels.name(role):
            assert labels.role(name) == role or {role, labels.role(name)} == {"question", "support"}
        else:
            assert role in labels.ambiguous or labels.on_scale(role) != role


@pytest.mark.parametrize(
    ("existing", "expected"),
    [
        ("prio-1-critical,prio-2-important,prio-3-normal,prio-4-low,prio-5-triage", [0, 1, 2, 3]),
        ("p2-nice-to-have,p3-minor-bug,p4-important,p5-urgent", [3, 2, 1, 0]),
        ("severity::1,severity::2,severity::3,severity::4", [0, 1, 2, 3]),
        ("P0-blocker,P1-critical,P2-major,P3-minor,P4-trivial", [0, 1, 2, 3]),
        ("low,medium,high,critical", [3, 2, 1, 0]),
        ("S-Critical,S-Major,S-Minor,S-blocked", [0, 1, "S-Medium", 2]),
        ("Priority: 1 (High)", [0, 0, "Priority: 2 (Medium)", "Priority: 3 (Low)"]),
        ("P1,P2,P3,P4", [0, 1, 2, 3]),
        ("sev1,sev2,sev3", [0, 1, 2, 2]),
        ("sev1,sev2", [0, 1, "sev3", "sev4"]),
        ("P0,P1,P2", [0, 1, 2, 2]),
        ("priority: high,priority: medium,priority: low", [0, 0, 1, 2]),
        ("p1,p2", ["p0", 0, 1, "p3"]),
        ("p1-high,p2-medium", [0, 0, 1, "p3-low"]),
        ("priority: P1", [0, 0, "priority: P2", "priority: P3"]),
        ("🔥 Priority: High", [0, 0, "Priority: Medium", "Priority: Low"]),
        ("high priority,critical", [1, 0, "medium priority", "low priority"]),
        ("P-high,P-windows,sev: major,sev: minor", [0, 0, "P-medium", "P-low"]),
        ("major,minor,patch,critical", [3, "p1", "p2", "p3"]),
        ("severity: security,priority: undecided,size: medium", ["p0", "p1", "p2", "p3"]),
        ("P1-critical,P2-high,P3-low", [0, 1, None, 2]),
        ("priority: gold,priority: silver", [None] * 4),
        ("priority: 🔥,priority: high", [None, 1, None, None]),
        ("priority-10,priority-50", [None] * 4),
    ],
)
def test_a_scale_is_read_as_a_whole(existing, expected):
    names = existing.split(",")
    labels = vocabulary(*names)
    assert levels(labels) == [names[name] if isinstance(name, int) else name for name in expected]
    assert list(labels.ambiguous) == [
        level for level in PRIORITIES if not labels.name(labels.on_scale(level))
    ]


def test_descriptions_count_for_more_than_digits():
    texts = ["Low priority", "Normal", "Important, but not urgent", "Critical: drop everything"]
    assert levels(vocabulary(*(Label(f"P{n + 1}", text) for n, text in enumerate(texts)))) == [
        "P4",
        "P3",
        "P2",
        "P1",
    ]


def test_a_family_that_is_not_understood_gets_the_config_line():
    labels = vocabulary("priority: gold", "type: alfa", "type: bravo")
    assert set(labels.ambiguous) == {*TYPES, *PRIORITIES} and labels.is_priority("priority: gold")
    assert "`priority: gold`" in labels.ambiguity("p1") and '`labels: {p1: "LABEL"}`' in labels.ambiguity(
        "p1"
    )


def test_use_settles_a_choice_and_without_it_a_form_does():
    forms = (Form("feature_request.yml", labels=("Enhancement",)),)
    assert vocabulary("bug", "feature", "enhancement").contested == ("enhancement", "feature")
    assert vocabulary("feature", "enhancement", forms=forms).names("feature") == ("enhancement", "feature")
    for uses, winner in [(40, "feature"), (5, "enhancement")]:
        counted = Label("feature", uses=uses), Label("enhancement", uses=4)
        assert vocabulary(*counted, forms=forms).name("feature") == winner


def test_the_projects_labels_win_over_stock_ones_and_over_our_own():
    stock, ours = Label("bug", "Something isn't working"), Label("p1", ROLES["p1"].description, uses=90)
    labels = vocabulary(stock, "type: bug", ours, "P-high")
    assert (labels.name("bug"), labels.name("p1"), labels.as_priority("p1")) == ("type: bug", "P-high", "p1")


def test_forms_name_labels_in_any_language():
    forms = (
        Form("bug_report.yml", "Ilmoita", labels=("vika", "uusi", "needs repro")),
        Form("feature_request.yml", "Ehdota", labels=("toive", "uusi")),
    )
    labels = vocabulary("vika", "toive", "uusi", "needs repro", forms=forms)
    assert (labels.name("bug"), labels.name("feature"), labels.is_type("uusi")) == ("vika", "toive", False)


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        (Form("question.yml", "質問・相談", labels=("要議論",)), None),
        (Form("question.yml", "Kysymys", labels=("kysymys",)), "question"),
        (Form("question.yml", "Ask", labels=("usage",)), "question"),
        (Form("1.yml", "報告", labels=("未確認",), native_type="Bug"), None),
        (Form("2.yml", "Uusi toive", labels=("toive",), native_type="Feature"), "feature"),
    ],
)
def test_a_form_that_may_apply_only_a_state_needs_the_name_to_agree(form, kind):
    assert vocabulary(*form.labels, forms=(form,)).as_type(form.labels[0]) == kind


def test_labels_that_the_action_created_keep_their_roles():
    def ours(name, role):
        return Label(name, ROLES[role].description)

    assert levels(vocabulary(*(ours(level, level) for level in PRIORITIES[1:]))) == list(PRIORITIES)
    assert levels(vocabulary(ours("P0", "p0"), "P1", "P2", "P3", "P4")) == ["P0", "P1", "P2", "P3"]
    assert vocabulary(ours("P-critical", "p0"), "P-high", "P-low").name("p0") == "P-critical"
    assert vocabulary(ours("kind/question", "question"), "kind/support").name("question") == "kind/question"
    assert vocabulary(ours("question", "question")).name("support") == "support"


def test_a_shared_label_keeps_its_own_meaning():
    labels = vocabulary("kind/support")
    assert (labels.names("question"), labels.as_type("kind/support")) == (("kind/support",), "support")
    assert vocabulary("kind/support", config="labels: {question: null}").name("question") is None


def test_finer_types_are_told_by_their_words_or_their_form():
    names = ["type-crash", "type-flake", "type-ice", "type-chore", "type-bug", "crash"]
    labels = vocabulary(*names, forms=(Form("crash.yml", labels=("type-ice",)),))
    assert list(map(labels.broad_type, names)) == ["bug", "bug", "bug", None, None, None]


def test_areas_that_share_a_family_with_a_type_are_not_types():
    areas = ["Category: DNS", "Category: Routing", "Category: Logs"]
    for kind, name in [("docs", "Category: Documentation"), ("bug", "Category: Bug")]:
        labels = vocabulary(name, *areas, "System: Feature", "sig/docs", "bug: upstream")
        assert labels.names(kind) == (name,) and not labels.names("feature")
        assert not any(map(labels.is_type, [*areas, "System: Feature", "sig/docs"]))


@pytest.mark.parametrize(
    ("model", "new"),
    [("kind/bug", "kind/docs"), ("🐛 Type: Bug", "Type: Docs"), ("C-Bug", "C-Docs"), ("00 - Bug", "Docs")],
)
def test_a_missing_type_is_named_like_its_family(model, new):
    labels = vocabulary(model)
    assert (labels.name("docs"), labels.names("docs"), labels.style(new)) == (new, (), ROLES["docs"])


def test_a_triage_outcome_stands_in_for_a_type_and_gets_no_second_label():
    assert vocabulary("kind/bug", "triage/support").name("support") == "triage/support"
    assert vocabulary("kind/bug", "kind/support", "triage/support").name("support") == "kind/support"
    assert vocabulary("bug", "guidance").name("question") == "guidance"


def test_what_a_form_applies_beside_a_type_is_no_type():
    names = ("Type: Bug", "Type: Web", "Type: Crash", "Type: Hygiene")
    labels = vocabulary(*names, forms=(Form("bug.yml", labels=names[:3]),))
    assert [labels.is_type(name) for name in names] == [True, False, True, True]
    for beside, is_type in {"Type: Question/Feedback": False, "area/docs": True}.items():
        form = Form("other.yml", labels=(beside, "Type: Web"))
        assert vocabulary(*names, beside, forms=(form,)).is_type("Type: Web") == is_type


def test_an_archived_label_is_recognised_and_never_written():
    old = Label("bug", archived=True)
    for labels in (vocabulary(old), vocabulary(old, config="labels: {bug: BUG}")):
        assert (labels.name("bug"), labels.type_of(["bug"])) == (None, "bug")
        assert labels.ambiguity("bug").startswith("`bug` is archived")
    assert vocabulary(old, "defect").names("bug") == ("defect", "bug")


def test_a_role_may_list_labels():
    labels = vocabulary(
        "Enhancement", "rule", "question", config="labels: {feature: [enhancement, rule, gone]}"
    )
    assert labels.names("feature") == ("Enhancement", "rule", "gone")
    assert (labels.type_of(["rule"]), labels.missing_configured) == ("feature", ("gone",))
    assert "question" in vocabulary("question", config="labels: {p3: question}").ambiguous
    shared = vocabulary("question", config="labels: {support: question}")
    assert shared.name("support") == shared.name("question") == shared.as_type("question") == "question"


def test_extra_labels_take_patterns_and_githubs_descriptions():
    labels = vocabulary(
        *(Label("Area/CLI", "The command line"), Label("area/old", archived=True), Label("area/db", "Data")),
        *("area/docs", "docs", "[OS] mac", "O mac", "P1", "needs triage"),
        config="extra-labels: {area/*: , area/db: Storage, '[os] *': Systems, p*: , n*: , docs: , new: }",
    )
    assert labels.extra == {
        "area/db": "Storage",
        "new": "",
        "Area/CLI": "The command line",
        "area/docs": "",
        "[OS] mac": "Systems",
    }
    many = vocabulary(*(f"area/{number}" for number in range(130)), config="extra-labels: [area/*]")
    assert (len(many.extra), many.extra_left_out) == (100, 30)


def test_only_labels_that_wait_for_triage_are_taken_for_it():
    names = ["triaged", "triage/accepted", "team/triage", "area: triage", "bug: needs triage", "needs info"]
    assert not any(map(vocabulary(*names).is_needs_triage, names))
    assert all(map(vocabulary("triage").is_needs_triage, ["Triage", "S-needs-triage", "not triaged"]))


def test_native_types_and_priorities():
    options = {"native_priorities": ("Urgent", "High", "Low")}
    labels = vocabulary("P1", config="native-priority: true\nlabels: {p0: fire}", **options)
    assert [labels.native_priority(level) for level in PRIORITIES] == ["Urgent", "High", None, "Low"]
    assert levels(labels) == ["fire", None, "P2", None] and labels.as_priority("P1") == "p1"
    plain = vocabulary(**options)
    assert list(map(plain.native_as_priority, ["urgent", "High", "Low", "Gold"])) == ["p0", "p1", "p3", None]
    mapped = vocabulary(config="native-priority: {p2: Gold}\nnative-types: {docs: Task}")
    assert mapped.native_as_priority("gold") == "p2"
    assert (mapped.type_of(["Task"]), plain.type_of(["Task"]), plain.type_of(["Bug"])) == (
        "docs",
        None,
        "bug",
    )


def test_the_marks_description_leaves_room_for_a_suffix():
    assert len(vocabulary().style(MARK).description) <= 55


families = st.sampled_from(
    ["", "type: ", "kind/", "C-", "area/", "P", "priority: ", "priority-", "sev", "S-"]
)
values = st.sampled_from(
    [
        "bug",
        "Feature",
        "docs",
        "fix",
        "0",
        "1",
        "2",
        "3",
        "4",
        "high",
        "Low",
        "critical",
        "1-high",
        "4-low",
        "triage",
        "odd",
    ]
)


@given(st.lists(st.tuples(families, values).map("".join), max_size=8, unique_by=str.casefold), st.randoms())
def test_the_order_of_the_labels_changes_no_existing_choice(names, random):
    names = [*names, "スパム"]
    first, second = vocabulary(*names), vocabulary(*random.sample(names, len(names)))
    assert first.names("spam") == ("スパム",)
    assert [first.names(role)[:1] for role in ROLES] == [second.names(role)[:1] for role in ROLES]


@given(families, st.lists(values, max_size=4, unique=True), st.sampled_from([*TYPES, *PRIORITIES]))
def test_a_label_that_we_create_is_found_again(family, members, role):
    assert vocabulary("kind/bug", "kind/docs").names("docs") == (vocabulary("kind/bug").name("docs"),)
    names = [family + value for value in members]
    before = vocabulary(*names)
    name = before.name(role)
    assume(name and not before.exists(name))
    after = vocabulary(*names, Label(name, before.style(name).description))
    assert after.name(role) == after.names(role)[0] == name
