import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from triage.model.errors import FixInput, RetryNextRun
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.search.issues.model_files import REVISION


@pytest.fixture(scope="module")
def model():
    return fetch_model(default_model_folder())


@pytest.fixture
def hub(model, monkeypatch):
    """A model hub on loopback, which a test can break."""
    state = SimpleNamespace(status=200, alter=lambda data: data, missing_bytes=0, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            data = state.alter((model / self.path.rpartition("/")[2]).read_bytes())
            self.send_response(state.status)
            self.send_header("Content-Length", str(len(data) + state.missing_bytes))
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", '"tag"')
            self.end_headers()
            return data

        def do_GET(self):
            state.asked.append(self.path)
            data = self.do_HEAD()
            self.wfile.write(data if state.status == 200 else b"")

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://ann:made-up@127.0.0.1:{server.server_port}/")
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # the client waits between its attempts
        yield state
        server.shutdown()


def test_files_are_downloaded_once_with_progress(hub, tmp_path):
    seen = []
    folder = fetch_model(tmp_path / "new", lambda done, total: seen.append((done, total)))
    size = sum(path.stat().st_size for path in folder.iterdir())
    assert seen[0][0] < size and seen[-1] == (size, size)
    fetch_model(folder)
    assert len(hub.asked) == len(list(folder.iterdir())) == 2
    assert all(f"/resolve/{REVISION}/" in path for path in hub.asked)


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ({"status": 503}, RetryNextRun),
        ({"status": 429}, RetryNextRun),
        ({"status": 401}, FixInput),
        ({"status": 404}, FixInput),
        ({"missing_bytes": 10}, RetryNextRun),
        ({"alter": lambda data: data[::-1]}, FixInput),
    ],
)
def test_a_failed_download_leaves_nothing(hub, tmp_path, capfd, caplog, fault, error):
    vars(hub).update(fault)
    with pytest.raises(error, match="model hub") as raised:
        fetch_model(tmp_path)
    assert "made-up" not in f"{raised.value} {capfd.readouterr()} {caplog.text}"
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_made_names_the_variable_to_set(hub, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(FixInput, match="TRIAGE_MODEL_DIR"):
        fetch_model(tmp_path / "file" / "model")


def test_missing_and_damaged_files_are_named(tmp_path):
    with pytest.raises(FixInput, match=r"Cannot read .*tokenizer\.json"):
        Embedder(tmp_path).embed("text")
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(FixInput, match=r"tokenizer\.json is damaged"):
        Embedder(tmp_path).embed("text")


def test_the_default_folder_follows_the_environment(monkeypatch, tmp_path):
    monkeypatch.delenv("TRIAGE_MODEL_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert default_model_folder() == tmp_path / "issue-triage" / "model"
    monkeypatch.setenv("TRIAGE_MODEL_DIR", str(tmp_path))
    assert default_model_folder() == tmp_path


def test_the_folder_is_asked_for_once_on_first_use(model):
    calls = []
    embedder = Embedder(lambda: calls.append(1) or model)
    assert not calls
    embedder.embed("")
    embedder.embed("word " * 20_000)
    assert calls == [1]


def test_vectors_follow_meaning_and_not_what_came_before(model):
    embed = Embedder(model).embed
    other, near, query = map(embed, ["Add a dark theme", "It dies at launch", "The app crashes on startup"])
    assert query @ query == pytest.approx(1)
    assert query @ near > query @ other + 0.2
    assert (Embedder(model).embed("The app crashes on startup") == query).all()
