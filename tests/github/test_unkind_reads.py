"""Reads are right on older servers, under load, and whichever way GitHub goes where it promises nothing."""

from datetime import timedelta

import pytest

from tests.github.client import connect
from tests.standins.github import NOT_IN_ENTERPRISE_3_23, operation
from tests.standins.resolvers import IP_ALLOW_LIST
from tests.standins.server import Reply

DONE = ["bug", "p2", "auto-triaged"]
SERVERS = {
    "github.com": {},
    "3.23": {"lacks": NOT_IN_ENTERPRISE_3_23},
    "3.18": {"enterprise": True},
    "3.16": {"older": True},
}
NATIVE_PRIORITY = "native-priority: {p0: Urgent, p1: High, p2: Medium, p3: Low}"


def fill(repo, count=600):
    """By default, more issues than a run for one issue reads, so that it searches too."""
    for number in range(count):
        repo.world.open(f"Report {number}", days=40, minutes=-number)


def requests_for(repo, name):
    return [request for request in repo.github.requests if operation(request) == name]


def timed_out(repo):
    return [request for request in repo.github.requests if request.reply and request.reply.status == 502]


@pytest.mark.parametrize("server", SERVERS)
def test_the_keyword_search_alone_finds_an_old_original(repo, server):
    vars(repo.github).update(SERVERS[server])
    repo.world.quirks.refuses_hybrid_search = True
    repo.crash(days=300, author="first-reporter")
    fill(repo)
    assert repo.triage(repo.crash()).records[0]["similar"] == [1]


@pytest.mark.parametrize(("refused", "searches_by_meaning"), [(False, 2), (True, 1)])
def test_a_refused_search_by_meaning_is_not_tried_again_in_the_run(repo, refused, searches_by_meaning):
    repo.world.quirks.refuses_hybrid_search = refused
    repo.github.limit = 120  # too few points to read the whole tracker
    fill(repo)
    repo.crash(), repo.hang()
    assert repo.sweep().outputs["triaged"] == "2"
    assert sum(r.json["variables"]["byMeaning"] for r in requests_for(repo, "Search")) == searches_by_meaning


def test_a_server_without_search_by_meaning_still_sets_the_priority_field(repo):
    repo.github.lacks = NOT_IN_ENTERPRISE_3_23
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    repo.configure(NATIVE_PRIORITY)
    fill(repo)
    step = repo.triage(issue := repo.crash())
    assert (step.status, issue.priority, repo.operations.count("Search")) == (0, "Medium", 2)


@pytest.mark.parametrize(
    ("lacks", "config"),
    [("setIssueFieldValue", NATIVE_PRIORITY), ("updateIssueIssueType", "native-types: true")],
)
@pytest.mark.parametrize("is_needed", [True, False])
def test_a_write_that_the_server_lacks_is_reported_and_not_left_out(repo, lacks, config, is_needed):
    repo.github.lacks = (lacks,)
    repo.world.priorities, repo.world.types = ["Urgent", "High", "Medium", "Low"], ["Bug"]
    repo.configure(config if is_needed else "native-types: false")
    step = repo.triage(issue := repo.crash())
    assert (step.status, issue.labels) == ((1, []) if is_needed else (0, DONE))
    assert ("cannot set" in step.log) == is_needed


def test_a_null_date_is_never_sent_as_a_filter(repo):
    repo.world.quirks.null_since_matches_nothing = True
    original, twin = repo.twins()
    repo.triage(twin)
    assert twin.duplicate_of == original.number


@pytest.mark.parametrize("quirk", ["labels_filter_means_all", "null_since_matches_nothing"])
def test_open_issues_with_any_of_several_labels_are_listed_once_each(repo, quirk):
    setattr(repo.world.quirks, quirk, True)
    for days, labels in ((4, ["b"]), (3, ["a", "b"]), (2, ["c"]), (1, ["a"])):
        repo.crash(days=days, labels=labels)
    assert [summary.number for summary in connect(repo).open_with(["a", "b"])] == [1, 2, 4]


def test_a_request_that_times_out_shrinks_at_once_and_stays_small(repo):
    repo.world.quirks.heaviest_query = 25
    repo.installed()
    fill(repo, 120)
    due = [repo.world.open(f"New report {number}", hours=1) for number in range(60)]
    started = repo.clock.now()
    step = repo.sweep(dry_run=True)
    assert (step.status, len(step.records), repo.clock.now()) == (0, len(due), started)
    assert "Searched 180 issues" in step.summary
    assert sorted(map(operation, timed_out(repo))) == ["List", "List", "Read", "Survey", "Survey"]


def test_a_batch_size_is_kept_from_one_chunk_to_the_next(repo):
    for number in range(20):
        repo.world.files[f"src/network/part{number}/retry{number}.py"] = ""
        repo.world.open(f"Report {number}", f"See src/network/part{number}/retry{number}.py", hours=1)
    repo.github.intercept = lambda r: Reply(502, {}) if "path_3" in r.json.get("variables", {}) else None
    assert "commit history" not in repo.sweep(dry_run=True).log
    assert sum("path_3" in r.json["variables"] for r in requests_for(repo, "Commits")) == 1


@pytest.mark.parametrize("heaviest", [None, 60, 25])
def test_smaller_pages_do_not_shorten_a_runs_reach(repo, heaviest):
    repo.world.quirks.heaviest_query = heaviest
    fill(repo)
    step = repo.triage(repo.crash())
    read = sum(len(r.reply.body["data"]["repository"]["page"]["nodes"]) for r in passed(repo, "OpenIssues"))
    assert step.status == 0 and 280 <= read <= 400


def passed(repo, name):
    return [request for request in requests_for(repo, name) if request.reply.status == 200]


def test_smaller_pages_do_not_shorten_the_list_of_waiting_issues(repo):
    repo.world.quirks.heaviest_query = 25
    repo.installed(days=60)
    fill(repo, 300)
    assert repo.sweep(dry_run=True, max_issues=1).outputs["left"] == "299"


def test_owners_are_chosen_by_commits_when_long_histories_time_out(repo):
    repo.world.quirks.heaviest_query = 25
    for days in range(1, 60):
        repo.world.commit("cy", "src/network/retry.py", days=days)
    assert repo.triage(repo.hang()).outputs["assignee"] == "cy"


def test_a_forbidden_timeline_node_is_left_out(repo):
    issue, other = repo.crash(), repo.hang()
    repo.world.record(issue, "CrossReferencedEvent", "outsider", forbidden=True)
    assert (repo.sweep().status, issue.labels, other.labels) == (0, DONE, DONE)
    assert IP_ALLOW_LIST in str(requests_for(repo, "Read")[0].reply.body)


def test_a_forbidden_part_of_an_issue_fails_only_that_issue(repo):
    issue, other = repo.crash(hours=2), repo.hang()

    def forbid_its_labels(request):
        if operation(request) != "Read" or request.json["variables"]["number_0"] != issue.number:
            return None
        reply = repo.github.answer(request)
        path = ["repository", "number_0", "labels"]
        reply.body["errors"] = [{"type": "FORBIDDEN", "path": path, "message": IP_ALLOW_LIST}]
        return reply

    repo.github.intercept = forbid_its_labels
    step = repo.sweep()
    assert (step.status, issue.labels, other.labels) == (1, [], DONE)
    assert "IP allow list" in step.log and "Give the token" not in step.log


def test_a_refusal_that_is_not_about_permissions_gives_no_advice_on_them(repo):
    refusal = {"type": "FORBIDDEN", "path": ["repository"], "message": IP_ALLOW_LIST}
    repo.fail_github("Open", Reply(200, {"data": {"repository": None}, "errors": [refusal]}))
    (error,) = repo.sweep().errors
    assert "IP allow list" in error and "Give the token" not in error


@pytest.mark.parametrize("name", ["Open", "Search", "Read", "Classify"])
@pytest.mark.parametrize("body", [{"errors": [{"message": "Please wait."}]}, {"message": "Please wait."}])
def test_nothing_is_sent_until_the_retry_after_of_a_200_has_passed(repo, name, body):
    fill(repo)
    issue, times = repo.crash(), []

    def limited_once(request):
        if times or operation(request) == name:
            times.append(repo.clock.now())
        return Reply(200, body, {"retry-after": 45}) if len(times) == 1 else None

    repo.github.intercept = limited_once
    assert (repo.triage(issue).status, issue.labels) == (0, DONE)
    assert times[1] - times[0] >= timedelta(seconds=45)
