import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from triage.model.issues import Issue
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.search.issues.index import IssueIndex
from triage.search.issues.likeness import embed_ahead
from triage.search.issues.similar import Neighbours, find_neighbours, fixed_neighbours

# In each language: four reports, and then the first four again in other words.
REPORTS = {
    "English": [
        "The editor crashes when saving a large file",
        "Please add a dark theme for the settings page",
        "Login with a password times out behind a proxy",
        "Printing leaves out the page numbers",
        "Crash while I save big files",
        "The settings page needs dark colours",
        "Cannot log in through our proxy, it times out",
        "No page numbers on printed documents",
    ],
    "Chinese": [
        "保存大文件时编辑器崩溃",
        "希望设置页面增加深色主题",
        "使用代理时密码登录超时",
        "打印的时候缺少页码",
        "文件很大的话，一保存就崩溃",
        "能否支持深色的主题",
        "通过代理无法登录，一直超时",
        "打印出来的文档没有页码",
    ],
    "Japanese": [
        "大きなファイルを保存するとクラッシュします",
        "設定画面にダークテーマを追加してほしい",
        "プロキシ経由だとログインがタイムアウトします",
        "印刷するとページ番号が消えます",
        "保存中にクラッシュする",
        "ダークテーマに対応してください",
        "プロキシの環境でログインできません",
        "ページ番号が印刷されない",
    ],
    "Russian": [
        "Редактор падает при сохранении большого файла",
        "Добавьте тёмную тему в настройки",
        "Вход по паролю зависает через прокси",
        "При печати пропадают номера страниц",
        "Сохранение больших файлов роняет программу",
        "Нужна тёмная тема",
        "Не работает вход за прокси",
        "Нет номеров на страницах после печати",
    ],
}
CRASH, THEME, LOGIN, PRINTING, CRASH_AGAIN = REPORTS["English"][:5]


@pytest.fixture(scope="module")
def embedder():
    return Embedder(fetch_model(default_model_folder()))


def day(number):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=number)


def issue(number, title, body="", **fields):
    return Issue(number, title, body, day(number), **fields)


def indexed(issues, directory=None):
    index = IssueIndex(directory)
    index.add(issues)
    return index


def neighbours(embedder, issues, new):
    return find_neighbours(indexed(issues), embedder, new, new.created_at)


def numbers(found):
    return [each.issue.number for each in found]


@pytest.mark.parametrize("language", REPORTS)
@pytest.mark.parametrize("report", range(4))
def test_the_original_comes_first_in_any_language(embedder, language, report):
    titles = [title for titles in REPORTS.values() for title in titles[:4]]
    issues = [issue(number, title) for number, title in enumerate(titles, 1)]
    found = neighbours(embedder, issues, issue(50, REPORTS[language][4 + report]))
    assert found.similar[0].issue.title == found.alike[0].issue.title == REPORTS[language][report]


@pytest.mark.parametrize("language", REPORTS)
def test_a_copy_scores_high_and_a_stranger_low(embedder, language):
    first, second = (f"{title} v2" for title in REPORTS[language][:2])
    assert neighbours(embedder, [issue(1, first)], issue(2, first)).similar[0].score > 0.9
    assert neighbours(embedder, [issue(1, first)], issue(2, second)).similar[0].score < 0.3


def test_a_shared_form_is_not_likeness(embedder):
    form = "Thank you for taking the time to report this. Say what you did and what you saw.\n{}"
    titles = [THEME, LOGIN, PRINTING, "Slow start", "Wrong date format"]
    issues = [issue(number, f"[App] {title}", form.format(title)) for number, title in enumerate(titles, 2)]
    new = issue(9, f"[App] {CRASH_AGAIN}", form.format(""))
    assert numbers(neighbours(embedder, [issue(1, CRASH), *issues], new).similar)[0] == 1


def test_a_double_post_beats_a_look_alike(embedder):
    issues = [issue(1, CRASH_AGAIN, author="bob"), issue(2, CRASH, author="ann"), issue(3, THEME)]
    assert numbers(neighbours(embedder, issues, issue(4, CRASH, author="ann")).similar)[0] == 2


def test_nothing_to_compare_needs_no_model():
    unused = Embedder(lambda: pytest.fail("the model was loaded"))
    assert neighbours(unused, [], issue(2, CRASH)) == Neighbours()
    assert neighbours(unused, [issue(1, CRASH)], issue(2, "")) == Neighbours()
    with pytest.raises(pytest.fail.Exception, match="the model was loaded"):
        neighbours(unused, [issue(1, CRASH)], issue(2, CRASH))


def test_a_known_duplicate_stands_for_its_original(embedder):
    chain = [
        issue(1, "Writer runs out of memory"),
        issue(2, "Killed by the kernel", closed_at=day(3), duplicate_of=1),
        issue(3, CRASH, closed_at=day(6), duplicate_of=2),
    ]
    found = neighbours(embedder, chain, issue(7, CRASH_AGAIN))
    assert (numbers(found.similar), numbers(found.alike)) == ([1], [3])
    (too_early,) = neighbours(embedder, chain, issue(5, CRASH_AGAIN)).similar
    assert too_early.issue == issue(3, CRASH)


def test_a_higher_limit_only_adds_to_the_end(embedder):
    index = indexed(issue(at, f"{CRASH} {REPORTS['English'][at % 8]} v{at}") for at in range(1, 50))
    few, many = (find_neighbours(index, embedder, issue(60, CRASH), day(60), limit) for limit in (10, 30))
    assert (len(many.similar), many.similar[:10], many.alike) == (30, few.similar, few.alike)


@pytest.mark.parametrize(("now", "count"), [(5, 2), (8, 2), (9, 3), (30, 3)])
def test_duplicates_are_counted_as_of_now(embedder, now, count):
    issues = [
        issue(1, CRASH, closed_at=day(20), duplicate_of=7),
        issue(2, "Killed by the kernel", closed_at=day(3), duplicate_of=1),
        issue(3, "Out of memory", closed_at=day(4), duplicate_of=2),
        issue(4, "A crash of another kind"),
        issue(6, "Dies", closed_at=day(9), duplicate_of=1),
        issue(7, "Rewrite the writer"),
    ]
    found = find_neighbours(indexed(issues), embedder, issue(5, CRASH_AGAIN), day(now))
    assert found.duplicates == {1: count, 4: 0}


@pytest.mark.parametrize("target", [1, 2, 9, 404], ids=["itself", "cycle", "later", "missing"])
def test_an_odd_link_still_gives_an_earlier_issue(embedder, target):
    issues = [
        issue(1, CRASH, closed_at=day(3), duplicate_of=target),
        issue(2, THEME, closed_at=day(3), duplicate_of=1),
        issue(9, CRASH),
    ]
    assert numbers(neighbours(embedder, issues, issue(5, CRASH_AGAIN)).similar) == [1]


def test_results_depend_only_on_the_past(embedder, tmp_path):
    issues = [
        issue(number, REPORTS["English"][number % 8], f"What were you doing?\nStep {number % 3}")
        for number in range(1, 100)
    ]
    issues[20:30] = [replace(each, closed_at=day(each.number + 50), duplicate_of=1) for each in issues[20:30]]
    indexed(reversed(issues), tmp_path).close()
    whole, growing = IssueIndex(tmp_path), IssueIndex()
    for each in issues:
        new = each.as_it_arrived()
        found = find_neighbours(growing, embedder, new, new.created_at)
        assert found == find_neighbours(whole, embedder, new, new.created_at)
        assert len(set(numbers(found.similar))) == len(found.similar) <= 10
        assert all(other.issue.order < new.order and 0 <= other.score <= 1 for other in found.similar)
        growing.add([each])
    assert len(found.similar) == 10


def test_reading_ahead_changes_no_result(embedder):
    """The form is not yet known to be one when the first issues are read ahead."""
    form = "Thank you for taking the time to report this.\nStep {}"
    issues = [issue(at, REPORTS["English"][at % 8], form.format(at)) for at in range(1, 30)]
    plain, ahead, eager = IssueIndex(), IssueIndex(), Embedder(default_model_folder)
    for at, each in enumerate(issues):
        for later in issues[at + 5 : at + 6]:
            embed_ahead(ahead, eager, later)
        expected = find_neighbours(plain, embedder, each, each.created_at)
        assert find_neighbours(ahead, eager, each, each.created_at) == expected
        plain.add([each])
        ahead.add([each])
    assert expected.similar


def test_fixed_neighbours_are_those_fixed_by_now(embedder):
    index = indexed(
        [
            issue(1, "The file list is empty", closed_at=day(2), fixed=True),
            issue(2, CRASH, closed_at=day(3), fixed=True),
            issue(3, CRASH, closed_at=day(4)),
            issue(4, CRASH, closed_at=day(20), fixed=True),
        ]
    )
    assert numbers(fixed_neighbours(index, embedder, issue(9, CRASH_AGAIN), day(9), 5)) == [2, 1]
    assert numbers(fixed_neighbours(index, embedder, issue(9, CRASH_AGAIN), day(9), 1)) == [2]


@pytest.mark.parametrize("unit", ["a", "字", "\ud800", "http://", "**", "Is this it?\n", "```\n", "ж "])
def test_hostile_bodies_are_quick(embedder, unit):
    body = (unit * 65_536)[:65_536]
    started = time.process_time()
    found = neighbours(embedder, [issue(at, "Help", body) for at in range(1, 5)], issue(5, "Help", body))
    assert len(found.similar) == 4
    assert time.process_time() - started < 2
