from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.model.issues import Commit
from triage.model.verdicts import LikelyFile
from triage.search.files.authors import history_wanted, recent_authors, worked_on

NOW = datetime(2027, 1, 1, tzinfo=UTC)
FILES = [LikelyFile("src/net/dns.py", 0.5, "")]


def commit(author, days_ago=1):
    return Commit(f"{author}{days_ago}", NOW - timedelta(days_ago), author)


def test_the_first_files_their_likeliest_folders_and_the_root_are_wanted():
    scores = {"setup.py": 0.3, "a/x": 0.2, "b/c/x": 0.15, "d/x": 0.12, "d/y": 0.11}
    files = [LikelyFile(path, score, "") for path, score in scores.items()]
    assert history_wanted(files) == ["setup.py", "a/x", "b/c/x", "d", "a", ""]


def test_with_no_file_the_busiest_ranks_first():
    history = {"": [commit("ada"), commit("bo", 2), commit("bo", 3)]}
    assert (history_wanted([]), list(recent_authors([], history, NOW))) == ([""], ["bo", "ada"])


def test_work_on_the_files_beats_being_busy_elsewhere():
    own = [commit("ada", 5), commit("ada", 9)]
    history = {"src/net/dns.py": own, "src/net": own, "": [commit("bo")] * 48 + own, "docs": [commit("cy")]}
    assert list(recent_authors(FILES, history, NOW)) == ["ada", "bo"]
    assert worked_on(FILES, history, NOW) == {"ada"}


def test_an_expert_fades_only_while_away():
    history = {"src/net": [commit("new", 3), *[commit("expert", 150)] * 20]}
    assert list(recent_authors(FILES, history, NOW)) == ["new", "expert"]
    assert list(recent_authors(FILES, history | {"": [commit("expert")]}, NOW)) == ["expert", "new"]


def test_work_from_over_half_a_year_ago_ranks_but_is_not_recent():
    history = {"src/net": [commit("ada", 200)]}
    assert (recent_authors(FILES, history, NOW), worked_on(FILES, history, NOW)) == ({"ada": 1}, set())


@pytest.mark.parametrize(
    "ignored",
    [commit("ada", -1), commit("renovate[bot]"), commit(""), commit("ada", 366)],
)
def test_some_commits_say_nothing(ignored):
    history = {path: [ignored, commit("bo")] for path in history_wanted(FILES)}
    assert (recent_authors(FILES, history, NOW), worked_on(FILES, history, NOW)) == ({"bo": 1}, {"bo"})


paths = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("/".join)
commits = st.builds(commit, st.sampled_from(["ada", "bo", "cy"]), st.integers(-9, 400))


@given(st.lists(st.builds(LikelyFile, paths, st.floats(0, 1), st.just(""))), st.data())
def test_shares_are_ordered_and_add_up(files, data):
    wanted = history_wanted(files)
    history = {path: data.draw(st.lists(commits, max_size=4)) for path in wanted}
    history[""].append(commit("di"))
    shares = recent_authors(files, history, NOW)
    assert len(set(wanted)) == len(wanted) <= 6
    assert list(shares.values()) == sorted(shares.values(), reverse=True)
    assert sum(shares.values()) == pytest.approx(1)
    assert worked_on(files, history, NOW) <= set(shares)
