"""GitHub's own descriptions of its APIs, fetched from npm on first use."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

FILES = {
    "schema": ("@octokit/graphql-schema@16.0.0", "schema.graphql"),
    "openapi": ("@octokit/openapi@24.0.0", "generated/api.github.com.json"),
    "webhooks": ("@octokit/webhooks-examples@7.6.1", "api.github.com/index.json"),
}


def published(name):
    package, member = FILES[name]
    kept = Path(tempfile.gettempdir(), "issue-triage-contracts", package.rpartition("/")[2])
    if not kept.exists():
        if not shutil.which("npm"):
            pytest.skip(f"npm is not installed, so {package} cannot be fetched")
        kept.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True, capture_output=True)
            with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
                (part := Path(folder, "part")).write_bytes(archive.extractfile(f"package/{member}").read())
            part.replace(kept)
    return kept.read_text(encoding="utf-8")
