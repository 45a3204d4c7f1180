import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.search.files.mentions import MAX_MENTIONS, FileMention, find_mentions
from triage.search.files.tree import SourceTree, is_source

LEDGER = "core/src/main/java/com/acme/store/Ledger.java"
TAX = "src/Acme.Billing/Invoices/TaxTable.cs"
TREE = SourceTree(
    [
        "src/acme/http/session.py",
        "src/acme/utils.py",
        "src/acme/__init__.py",
        "packages/widgets/src/render.ts",
        "packages/charts/src/render.ts",
        LEDGER,
        "core/src/main/kotlin/store/Journal.kt",
        "internal/queue/worker.go",
        "crates/acme-walk/src/filter.rs",
        "crates/acme-walk/src/lib.rs",
        TAX,
        "src/main.rs",
        "src/index.js",
        "docs/guides/caching.md",
        "docs/reference/caching.md",
    ]
)


def sure(mentions):
    resolved = map(TREE.resolve, mentions)
    return [TREE.paths[file] for files, is_sure in resolved if is_sure for file in files]


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ('File "/v/lib/python3.12/site-packages/acme/utils.py", line 3, in f', "src/acme/utils.py"),
        (r'File "C:\My Apps\Lib\site-packages\acme\http\session.py", line 3', "src/acme/http/session.py"),
        ('File "/home/me/work/acme/http/session.py", line 3', "src/acme/http/session.py"),
        ("at draw (/app/node_modules/@acme/widgets/dist/render.js:4:9)", "packages/widgets/src/render.ts"),
        (
            "draw@http://localhost:3000/node_modules/charts/lib/render.mjs:4:9",
            "packages/charts/src/render.ts",
        ),
        ("\tat com.acme.store.Ledger$Entry.post(Ledger.java:41)", LEDGER),
        ("at app//com.acme.store.Ledger.<init>(Ledger.java:4)", LEDGER),
        ("at com.acme.store.JournalKt.open(Journal.kt:7)", "core/src/main/kotlin/store/Journal.kt"),
        (
            "\t/go/pkg/mod/example.com/acme/jobs@v1.2.0/internal/queue/worker.go:88 +0x1d",
            "internal/queue/worker.go",
        ),
        ("\t/home/runner/work/jobs/internal/queue/worker.go:88 +0x1d", "internal/queue/worker.go"),
        (
            "at /c/.cargo/registry/src/index-6f17/acme-walk-0.4.1/src/filter.rs:9:5",
            "crates/acme-walk/src/filter.rs",
        ),
        ("thread 'main' panicked at src/main.rs:2:5:", "src/main.rs"),
        ("  7: acme_walk::filter::Filter::apply", "crates/acme-walk/src/filter.rs"),
        (r"at X.Y() in D:\a\src\Acme.Billing\Invoices\TaxTable.cs:line 12", TAX),
        ("   at Acme.Billing.Invoices.TaxTable.Find(String code)", TAX),
    ],
)
def test_a_frame_is_found_without_its_install_prefix(line, path):
    assert sure(find_mentions(line).frames) == [path]


@pytest.mark.parametrize(
    "line",
    [
        'File "/v/site-packages/requests/utils.py", line 3',
        'File "/v/site-packages/other/http/session.py", line 3',
        'File "/usr/lib/python3.12/http/session.py", line 3',
        'File "/home/me/shop/utils.py", line 3',
        "at f (/app/node_modules/express/lib/index.js:4:9)",
        "at f (/home/me/shop/src/index.js:4:9)",
        "at org.other.store.Ledger.post(Ledger.java:41)",
        "\t/go/pkg/mod/example.com/other/tasks@v1.0.0/queue/worker.go:8",
        "at /c/.cargo/registry/src/index-6f17/tracing-0.1.0/src/filter.rs:9:5",
        "panicked at /home/me/shop/src/main.rs:2:5",
    ],
)
def test_the_frames_of_other_code_do_not_match(line):
    frames = find_mentions(line).frames
    assert frames and sure(frames) == []


def test_frames_come_innermost_first():
    python = 'File "acme/utils.py", line 1, in outer\nFile "acme/http/session.py", line 2, in inner'
    assert sure(find_mentions(python).frames) == ["src/acme/http/session.py", "src/acme/utils.py"]
    node = "at inner (widgets/src/render.ts:1:1)\nat outer (charts/src/render.ts:2:2)"
    assert sure(find_mentions(node).frames) == [
        "packages/widgets/src/render.ts",
        "packages/charts/src/render.ts",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "See `docs/guides/caching.md`.",
        "In ./docs/guides/caching.md, it says",
        "请看docs/guides/caching.md文件",
        "[here](https://github.com/acme/acme/blob/release/2.0/docs/guides/caching.md?plain=1#L4-L9)",
        "https://raw.githubusercontent.com/acme/acme/main/docs/guides/caching.md",
    ],
)
def test_a_path_is_found_in_prose_and_links(text):
    assert sure(find_mentions(text).files) == ["docs/guides/caching.md"]


def test_a_page_of_the_documentation_site_mirrors_a_path():
    pages = find_mentions("https://acme.example/en/latest/reference/caching/#keys").pages
    assert sure(pages) == ["docs/reference/caching.md"]


def test_a_qualified_symbol_names_its_module():
    assert sure(find_mentions("I call acme.http.session.get() twice").names) == ["src/acme/http/session.py"]


@pytest.mark.parametrize("name", ["tax_table", "tax-table", "TaxTable"])
def test_a_bare_name_is_only_a_hint(name):
    [mention] = find_mentions(f"The {name} is wrong").names
    assert TREE.resolve(mention) == ([TREE.position[TAX]], False)


def test_a_path_is_found_among_thousands_of_namesakes():
    tree = SourceTree(f"packages/p{number}/src/index.ts" for number in range(3000))
    for path in "packages/p999/src/index.ts", "/app/node_modules/p999/dist/index.js":
        [mention] = find_mentions(path).files
        assert tree.resolve(mention) == ([tree.position["packages/p999/src/index.ts"]], True)


@pytest.mark.parametrize(
    "path",
    [
        *("tests/a.py", "pkg/test_a.py", "pkg/a_test.go", "src/a.spec.ts", "src/__tests__/a.js"),
        *("spec/a_spec.rb", "src/test/java/A.java", "Acme.Tests/A.cs", "lib/LedgerTest.kt"),
        *("pkg/testdata/a.txt", "src/a.snap", "Cargo.lock", "web/package-lock.json", "pnpm-lock.yaml"),
        *("go.sum", "CHANGELOG.md", "docs/changes.rst", ".changeset/a.md", "acme.schema.json"),
        *("api/a.pb.go", "vendor/lib/a.go", ".github/ISSUE_TEMPLATE/bug.yml"),
    ],
)
def test_tests_and_generated_files_are_not_source(path):
    assert not is_source(path)


@pytest.mark.parametrize(
    "path",
    [
        "src/latest.py",
        "src/contest/a.go",
        "src/lock.rs",
        "src/history.ts",
        "Makefile",
        "app/vendor/a.rb",
        "db/schema.sql",
    ],
)
def test_look_alikes_are_source(path):
    assert is_source(path)


PIECES = [
    *("a", "Ledger", "utils", "1", ".", "..", "/", "\\", ":", "::", "-", "_", "@", "#", "$", "(", ")", " "),
    *("\n", ".py", ".java", "at ", 'File "', '", line 1', "site-packages/", "pkg/mod/", "https://"),
    *("/blob/", "0: ", "说"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_gives_only_files_of_the_tree(text):
    found = find_mentions(f"docs/guides/caching.md {text}")
    assert sure(found.files)[0] == "docs/guides/caching.md"
    for mention in (*found.frames, *found.files, *found.pages, *found.names):
        assert all(0 <= file < len(TREE.paths) for file in TREE.resolve(mention)[0])


@given(st.lists(st.from_regex(r"[a-z][a-z_]{0,8}[a-z]", fullmatch=True), min_size=2, max_size=5), st.text())
def test_a_path_survives_whatever_follows_it(parts, noise):
    parts[-1] += ".py"
    assert FileMention(tuple(parts)) in find_mentions(f"{'/'.join(parts)} {noise}").files


@pytest.mark.parametrize(
    "piece", [*PIECES, "a.", "a/", "a::", "aB", "at a.", "at a.b.c(", "a.b:", "a-1", "/raw"]
)
def test_hostile_text_takes_linear_time(piece):
    # One endless token, then many distinct ones that are just short enough to be parsed.
    tokens = " ".join(f"{(piece * 390)[:390]}{number}.py" for number in range(170))
    for text in (piece * 65_536)[:65_536], tokens:
        start = time.process_time()
        found = find_mentions(text)
        assert time.process_time() - start < 1
        assert len(found.files) <= MAX_MENTIONS
