"""What the action assumes about GitHub, one test for each.

A test whose name starts with "whether" or "which" asks about something that the action survives either way.
It notes the answer, and fails only if it cannot get one.
"""

from datetime import datetime, timedelta

import pytest

from triage.entry.clients import build_context
from triage.model.clock import Deadline
from triage.model.progress import no_progress
from triage.model.settings import Settings
from triage.model.timeline import OUR_CLOSE_REASONS
from triage.rules.authorship import STAMP_LAG
from triage.rules.comments import BotComment, read_marker
from triage.run.context import Console
from triage.run.local_files import LocalFiles

INDEXING = 90  # seconds until search must know a new issue
MARKED_COMMENT = "<!-- issue-triage-action v1 closed 1 -->\nThe live check closes this issue."

LIST = """query List($owner: String!, $name: String!, $filter: IssueFilters) {
  repository(owner: $owner, name: $name) {
    issues(first: 100, filterBy: $filter, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { number }
    }
  }
}"""
ASSIGNABLE = """query Assignable($owner: String!, $name: String!, $login: String!) {
  repository(owner: $owner, name: $name) { assignableUsers(query: $login, first: 100) { nodes { id login } } }
}"""
COMMENT = """mutation Comment($id: ID!, $body: String!) {
  addComment(input: { subjectId: $id, body: $body }) { __typename }
}"""
LAST_LABEL_EVENTS = """labelable { ... on Issue {
  timelineItems(last: 5, itemTypes: [LABELED_EVENT]) { nodes { ... on LabeledEvent { label { name } } } }
} }"""
LABELS = """query Labels($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { labels(first: 100) { nodes { name description createdAt } } }
}"""


def add(issue, *labels, answer="__typename"):
    ids = ", ".join(f'"{label.id}"' for label in labels)
    return f'addLabelsToLabelable(input: {{ labelableId: "{issue.id}", labelIds: [{ids}] }}) {{ {answer} }}'


def remove(issue, label):
    given = f'labelableId: "{issue.id}", labelIds: ["{label.id}"]'
    return f"removeLabelsFromLabelable(input: {{ {given} }}) {{ __typename }}"


def mutation(*parts):
    """Returns one request that holds all the parts, each under an alias."""
    return "mutation Parts { " + " ".join(f"part{n}: {part}" for n, part in enumerate(parts)) + " }"


def events_of(shown, *labels):
    return [event for event in shown.events() if event.subject in {label.name for label in labels}]


def settled(scratch, issue):
    """Returns the issue after its events have had time to show, for a test that cannot know how many come."""
    scratch.clock.sleep(STAMP_LAG.total_seconds())
    return scratch.read(issue)


def listed(scratch, **filters):
    found = scratch.action.graphql(LIST, filter=filters)["repository"]["issues"]["nodes"]
    return [node["number"] for node in found]


def search(scratch, query, kind="ISSUE"):
    """Returns the numbers that a search in the repository finds, or None if GitHub refuses it."""
    document = (
        f"query Search($query: String!) {{ search(query: $query, type: {kind}, first: 100) "
        "{ nodes { ... on Issue { number } } } }"
    )
    reply = scratch.action.try_graphql(document, query=f"repo:{scratch.action.repo} is:issue {query}")
    return None if reply.get("errors") else [node["number"] for node in reply["data"]["search"]["nodes"]]


def yes_or_no(answer):
    return "yes" if answer else "no"


@pytest.fixture(scope="module")
def issue(scratch):
    """An issue that tests share, each with labels of its own."""
    return scratch.open("Shared by the assumptions")


# Who did it, and when


def test_the_tokens_login_is_the_actor_of_its_events(scratch, issue, note):
    label = scratch.create_label()
    scratch.action.graphql(mutation(add(issue, label)))
    (event,) = events_of(scratch.read(issue, until=lambda shown: events_of(shown, label)), label)
    note(f"{scratch.action.login} shows as the {event.actor['__typename']} {event.actor['login']}")
    assert event.actor["login"].removesuffix("[bot]") == scratch.action.login.removesuffix("[bot]")
    assert (event.actor["__typename"] == "Bot") == scratch.action.is_app


def test_one_requests_events_lie_within_the_stamp_lag_of_the_marks(scratch, issue, note):
    labels = old, new, mark = [scratch.create_label() for _ in range(3)]
    scratch.action.graphql(mutation(add(issue, old)))
    scratch.action.graphql(mutation(add(issue, new, mark), remove(issue, old)))
    shown = scratch.read(issue, until=lambda shown: len(events_of(shown, *labels)) == 4)
    (added,), (marked,) = events_of(shown, new), events_of(shown, mark)
    (removed,) = (event for event in events_of(shown, old) if event.kind == "UnlabeledEvent")
    gap = max(abs(event.at - marked.at) for event in (added, removed))
    note(f"{gap.seconds} s apart")
    assert gap <= STAMP_LAG


def test_an_assignment_lies_within_the_stamp_lag_of_the_mark(scratch, issue, note):
    people = [account for account in (scratch.action, scratch.reporter) if account.is_maintainer]
    if not people:
        pytest.skip("no token is a maintainer's, and nobody else is to be assigned")
    users = scratch.action.graphql(ASSIGNABLE, login=people[0].login)["repository"]["assignableUsers"]
    (user,) = (each["id"] for each in users["nodes"] if each["login"] == people[0].login)
    given = f'assignableId: "{issue.id}", assigneeIds: ["{user}"]'
    mark = scratch.create_label()
    scratch.action.graphql(
        mutation(f"addAssigneesToAssignable(input: {{ {given} }}) {{ __typename }}", add(issue, mark))
    )
    shown = scratch.read(issue, until=lambda shown: shown.events("AssignedEvent") and events_of(shown, mark))
    (assigned,), (marked,) = shown.events("AssignedEvent"), events_of(shown, mark)
    note(f"{abs(assigned.at - marked.at).seconds} s apart")
    assert abs(assigned.at - marked.at) <= STAMP_LAG


def test_which_order_one_requests_label_events_have(scratch, issue, note):
    b, c, a = (scratch.create_label(prefix) for prefix in "bca")
    scratch.action.graphql(mutation(add(issue, c, a, b)))
    shown = scratch.read(issue, until=lambda shown: len(events_of(shown, a, b, c)) == 3)
    order = "".join(event.subject[0] for event in events_of(shown, a, b, c))
    assert len(order) == 3
    known = {"bca": "oldest label first", "acb": "newest label first", "cab": "as sent", "abc": "by name"}
    note(known.get(order, "none that is known"))


def test_whether_a_writes_reply_shows_its_own_event(scratch, issue, note):
    label = scratch.create_label()
    reply = scratch.action.graphql(mutation(add(issue, label, answer=LAST_LABEL_EVENTS)))
    note(yes_or_no({"label": {"name": label.name}} in reply["part0"]["labelable"]["timelineItems"]["nodes"]))


# Several writes in one request


def test_aliased_mutations_run_in_order(scratch, issue):
    gone, kept = scratch.create_label(), scratch.create_label()
    scratch.action.graphql(mutation(add(issue, gone, kept), remove(issue, gone)))
    assert scratch.read(issue).labels & {gone.name, kept.name} == {kept.name}


def test_adding_a_label_keeps_the_others_and_the_reply_shows_them_all(scratch, issue):
    first, second = scratch.create_label(), scratch.create_label()
    scratch.action.graphql(mutation(add(issue, first)))
    answer = "labelable { labels(first: 100) { nodes { name } } }"
    reply = scratch.action.graphql(mutation(add(issue, second, answer=answer)))
    assert {first.name, second.name} <= {
        node["name"] for node in reply["part0"]["labelable"]["labels"]["nodes"]
    }


def test_a_mark_that_is_taken_off_and_put_on_again_leaves_each_event(scratch, issue):
    mark = scratch.create_label()
    for part in (add(issue, mark), remove(issue, mark), add(issue, mark)):
        scratch.action.graphql(mutation(part))
    shown = scratch.read(issue, until=lambda shown: len(events_of(shown, mark)) == 3)
    kinds = sorted(event.kind for event in events_of(shown, mark))
    assert kinds == ["LabeledEvent", "LabeledEvent", "UnlabeledEvent"]


def test_which_events_a_label_leaves_that_one_request_removes_and_adds(scratch, issue, note):
    label = scratch.create_label()
    scratch.action.graphql(mutation(add(issue, label)))
    scratch.read(issue, until=lambda shown: events_of(shown, label))
    scratch.action.graphql(mutation(remove(issue, label), add(issue, label)))
    note(", ".join(event.kind for event in events_of(settled(scratch, issue), label)[1:]) or "none")


def test_whether_the_rest_of_a_request_runs_after_a_part_fails(scratch, issue, note):
    deleted, label = scratch.create_label(), scratch.create_label()
    scratch.delete_label(deleted)
    reply = scratch.action.try_graphql(mutation(add(issue, deleted), add(issue, label)))
    errors = ", ".join(str(error.get("type")) for error in reply.get("errors", ())) or "no error"
    note(f"{yes_or_no(label.name in scratch.read(issue).labels)}, with {errors}")


# Closes, comments and edits


@pytest.fixture(scope="module")
def duplicate(scratch, issue):
    """An issue that was commented on and closed as the action does it, and how it read then."""
    copy = scratch.open("Closed as a duplicate")
    scratch.action.graphql(COMMENT, id=copy.id, body=MARKED_COMMENT)
    given = f'issueId: "{copy.id}", stateReason: DUPLICATE, duplicateIssueId: "{issue.id}"'
    scratch.action.graphql(mutation(f"closeIssue(input: {{ {given} }}) {{ __typename }}"))
    return copy, scratch.read(copy, until=lambda shown: shown.events("ClosedEvent"))


def test_a_duplicate_close_reads_back_with_its_original(issue, duplicate, note):
    _, shown = duplicate
    note(f"as {shown.fields['stateReason']}")
    assert not shown.is_open and shown.fields["stateReason"].lower() in OUR_CLOSE_REASONS
    assert shown.fields["duplicateOf"] == {"number": issue.number}


def test_a_comment_keeps_its_marker_and_is_stamped_no_later_than_the_close_after_it(duplicate):
    _, shown = duplicate
    (comment,), (close,) = shown.events("IssueComment"), shown.events("ClosedEvent")
    assert read_marker(comment.subject) == BotComment("closed", 1)
    assert comment.actor["login"].removesuffix("[bot]") == close.actor["login"].removesuffix("[bot]")
    assert comment.at <= close.at


def test_which_timelines_show_a_duplicate_close_as_a_link(scratch, issue, duplicate, note):
    both = {"the duplicate's": settled(scratch, duplicate[0]), "the original's": scratch.read(issue)}
    note(
        " and ".join(name for name, shown in both.items() if shown.events("MarkedAsDuplicateEvent")) or "none"
    )


def test_a_reopened_issue_reads_as_reopened(scratch, duplicate):
    copy, _ = duplicate
    scratch.action.graphql(mutation(f'reopenIssue(input: {{ issueId: "{copy.id}" }}) {{ __typename }}'))
    shown = scratch.read(copy, until=lambda shown: shown.events("ReopenedEvent"))
    assert shown.is_open and shown.fields["stateReason"] == "REOPENED" and shown.events("ReopenedEvent")


def test_an_edit_shows_its_earlier_text_and_its_editor_newest_first(scratch):
    edited = scratch.open("Edited", "The first text.")
    scratch.edit(edited, "The second text.")
    shown = scratch.read(edited, until=lambda shown: len(shown.fields["userContentEdits"]["nodes"]) == 2)
    edits = shown.fields["userContentEdits"]["nodes"]
    assert [edit["diff"] for edit in edits] == ["The second text.", "The first text."]
    assert edits[0]["editor"]["login"].removesuffix("[bot]") == scratch.reporter.login.removesuffix("[bot]")
    assert shown.fields["lastEditedAt"] and edits[0]["editedAt"] > edits[1]["editedAt"]


# Labels


def test_a_new_label_shows_its_age_and_takes_a_description_of_100_characters(scratch, issue):
    label = scratch.create_label(description="x" * 100)
    given = f'id: "{label.id}", description: "{"y" * 100}"'
    scratch.action.graphql(mutation(f"updateLabel(input: {{ {given} }}) {{ __typename }}"))
    labels = scratch.action.graphql(LABELS)["repository"]["labels"]["nodes"]
    (shown,) = (each for each in labels if each["name"] == label.name)
    assert shown["description"] == "y" * 100
    assert datetime.fromisoformat(shown["createdAt"]) >= issue.created_at


def test_creating_a_label_twice_gives_422_and_it_is_found_in_any_case(scratch):
    label = scratch.create_label()
    again = {"name": label.name.upper(), "color": "ededed", "description": ""}
    assert scratch.action.try_rest("POST", "/labels", again).status_code == 422
    assert scratch.action.rest("GET", f"/labels/{label.name.upper()}")["node_id"] == label.id


def test_whether_a_deleted_labels_events_stay_in_the_timeline(scratch, note):
    labelled, label = scratch.open("Loses a label"), scratch.create_label()
    scratch.action.graphql(mutation(add(labelled, label)))
    assert events_of(scratch.read(labelled, until=lambda shown: events_of(shown, label)), label)
    scratch.delete_label(label)
    note(", ".join(event.kind for event in events_of(settled(scratch, labelled), label)) or "no")


# Finding issues


def test_a_comment_brings_an_issue_into_the_list_of_recent_changes(scratch):
    quiet = scratch.open("Gets a comment")
    since = quiet.created_at + STAMP_LAG
    scratch.wait_until(since + timedelta(seconds=1))
    assert quiet.number not in listed(scratch, since=since.isoformat())
    scratch.comment(quiet, "A comment.")
    found = scratch.poll(
        lambda: listed(scratch, since=since.isoformat()), lambda found: quiet.number in found
    )
    assert quiet.number in found


def test_whether_a_null_since_means_no_filter(scratch, issue, note):
    note(yes_or_no(issue.number in listed(scratch, since=None)))


def test_whether_a_filter_by_several_labels_means_any_of_them(scratch, issue, note):
    held, other = scratch.create_label(), scratch.create_label()
    scratch.action.graphql(mutation(add(issue, held)))
    alone = scratch.poll(lambda: listed(scratch, labels=[held.name]), until=bool)
    assert alone == [issue.number]
    note(yes_or_no(listed(scratch, labels=[held.name, other.name])))


def test_a_missing_issue_is_null_with_a_not_found_error(scratch):
    reply = scratch.action.try_graphql(
        "query Missing($owner: String!, $name: String!) "
        "{ repository(owner: $owner, name: $name) { issue(number: 999999999) { id } } }"
    )
    assert reply["data"] == {"repository": {"issue": None}}
    assert [(error["type"], error["path"]) for error in reply["errors"]] == [
        ("NOT_FOUND", ["repository", "issue"])
    ]


@pytest.fixture(scope="module")
def indexed(scratch, issue):
    """The shared issue, once search knows it."""
    found = scratch.poll(
        lambda: search(scratch, f'"{scratch.word}"') or (), lambda found: issue.number in found, INDEXING
    )
    assert issue.number in found, f"Search did not find a new issue within {INDEXING} s."
    return issue


def test_the_actions_search_finds_an_issue_by_one_word_of_several(scratch, indexed):
    account = scratch.action
    given = {"repo": account.repo, "github_token": account.token, "github_api_url": account.api_url}
    settings = Settings.load(given | {"github_graphql_url": account.graphql_url}, {})
    console = Console(hide=str, say=print, confirm_cost=print, progress=no_progress)
    context = build_context(settings, Deadline(scratch.clock), LocalFiles(), console)
    with context.cleanup:
        found = context.github().search(f"{scratch.word} xylophone quagmire")
    assert indexed.number in [listing.issue.number for listing in found]


def test_which_kinds_of_search_the_token_can_use(scratch, indexed, note):
    either = f'("{scratch.word}" OR "xylophone")'
    for name, kind, query in (
        ("ISSUE with parentheses", "ISSUE", either),
        ("ISSUE_ADVANCED with parentheses", "ISSUE_ADVANCED", either),
        ("ISSUE_HYBRID", "ISSUE_HYBRID", f"shared assumptions {scratch.word}"),
    ):
        found = search(scratch, query, kind)
        if found is None:
            note(f"{name} is refused")
        else:
            note(f"{name} {'finds' if indexed.number in found else 'misses'} it")


def test_search_finds_the_open_issues_of_a_span_that_lack_a_label(scratch, indexed):
    held, lacking = scratch.create_label(), scratch.create_label()
    scratch.action.graphql(mutation(add(indexed, held)))
    minute = timedelta(minutes=1)
    span = "..".join(
        f"{at:%Y-%m-%dT%H:%M:%SZ}" for at in (indexed.created_at - minute, indexed.created_at + minute)
    )

    def is_found_without(label):
        return indexed.number in search(scratch, f'is:open is:unlocked -label:"{label.name}" created:{span}')

    assert is_found_without(lacking)
    assert not scratch.poll(lambda: is_found_without(held), lambda is_found: not is_found, INDEXING)


def test_which_issue_types_and_fields_the_token_can_see(scratch, note):
    for name, selection in (
        ("issueTypes", "name"),
        ("issueFields", "... on IssueFieldSingleSelect { name }"),
    ):
        field = f"{name}(first: 50) {{ nodes {{ {selection} }} }}"
        reply = scratch.action.try_graphql(
            "query Native($owner: String!, $name: String!) "
            f"{{ repository(owner: $owner, name: $name) {{ {field} }} }}"
        )
        if reply.get("errors"):
            note(f"{name} is refused")
        else:
            nodes = (reply["data"]["repository"][name] or {}).get("nodes", ())
            note(f"{name}: {', '.join(node['name'] for node in nodes if node) or 'none'}")
