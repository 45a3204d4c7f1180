"""Installed outside the checkout, the command works and finds its prompts, queries and weights."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.standins.runner import ROOT, process_environment


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_triages(live, tmp_path, source):
    copy, site = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(ROOT / "triage", copy / "triage")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    pip = (sys.executable, "-m", "pip", "--quiet")
    if source == "wheel":
        call(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, copy)
        package = next(tmp_path.glob("issue_triage_action-*.whl"))
    else:
        git = ("git", "-C", copy, "-c", "user.name=Test", "-c", "user.email=test@example.com")
        call(*git, "init"), call(*git, "add", "."), call(*git, "commit", "--message", "Copy")
        package = f"git+{copy.as_uri()}"
    call(*pip, "install", "--no-deps", "--no-build-isolation", "--target", site, package)

    environment = process_environment(
        live.environment | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path)}
    )
    assert str(site) in call(
        sys.executable, "-c", "import triage; print(triage)", env=environment, cwd=tmp_path
    )
    live.crash()
    printed = call(
        site / "bin/triage", "run", "--repo", "acme/widgets", "--json", env=environment, cwd=tmp_path
    )
    assert json.loads(printed)["assignee"] == "ada"
