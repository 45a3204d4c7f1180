"""Downloads the embedding model with the hub's own client."""

from __future__ import annotations

import logging
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from httpx2 import HTTPError, InvalidURL
from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils.tqdm import tqdm

from triage.model.errors import FixInput, RetryNextRun, TriageError
from triage.search.issues.model_files import FILES, MODEL, REVISION, ModelFile

constants.HF_HUB_DISABLE_TELEMETRY = True
constants.HF_HUB_DISABLE_XET = True  # plain HTTP is enough for 23 MB, and every mirror speaks it
# Its warnings show the address, and a mirror's may hold a password. Our messages leave it out too.
logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)


def download(files: Sequence[ModelFile], folder: Path, progress: Callable[[int, int], None] | None) -> None:
    """Downloads the files. Each appears in `folder` only when it is whole and has the right hash."""
    done, total = 0, sum(file.size for file in files)

    class DownloadProgress(tqdm):
        def __init__(self, **_: object) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]  # the caller draws its own

        def update(self, n: float | None = 1) -> None:
            nonlocal done
            done += int(n or 0)
            if progress:
                progress(done, total)

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for file in files:
                _download(file, scratch, DownloadProgress).replace(folder / file.name)
    except OSError as error:
        raise FixInput(
            f"Cannot save the embedding model in {folder}: {error.strerror}. "
            "Set TRIAGE_MODEL_DIR to a folder that you can write to."
        ) from error


def _download(file: ModelFile, scratch: str, bar: type[tqdm]) -> Path:
    try:
        path = hf_hub_download(
            MODEL,
            file.remote,
            revision=REVISION,
            local_dir=scratch,
            endpoint=os.environ.get("HF_ENDPOINT", "").rstrip("/") or None,
            token=False,
            force_download=True,  # or else it tries an unreachable hub for half a minute, in silence
            tqdm_class=bar,
        )
    except (HTTPError, InvalidURL, OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # the disk's fault, not the hub's
        raise _explain(file, error) from None
    if not file.matches(Path(path).read_bytes()):
        raise FixInput(_problem(file, "it sent a file with another hash"))
    return Path(path)


def _explain(file: ModelFile, error: BaseException) -> TriageError:
    """Returns the error to raise: one to retry if the hub may recover, or else one for the user to fix."""
    if isinstance(error, ValueError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        kind = RetryNextRun if status == 429 or status >= 500 else FixInput
        return kind(_problem(file, f"HTTP {status}"))
    return RetryNextRun(_problem(file, type(error).__name__))


def _problem(file: ModelFile, cause: str) -> str:
    names = " and ".join(each.name for each in FILES)
    return (
        f"Cannot download {file.remote} of {MODEL} from the model hub ({cause}). "
        f"Try again, check HF_ENDPOINT, or set TRIAGE_MODEL_DIR to a folder with {names}."
    )
