"""A small sentence-embedding model: fetched once, checked by hash, loaded on first use."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from triage.core.errors import FixInput, RetryLater

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 96
_LAST_SYMBOL = 1100  # lower token ids are markers, punctuation and single letters, which say little
_TIMEOUT = (10, 60)  # seconds to connect, and between bytes
_CORES = 4
_REMEMBERED = 100_000  # vectors, 1.5 KB each


class _File(NamedTuple):
    remote: str
    size: int
    sha256: str


_FILES = {
    "tokenizer.json": _File(
        "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
    ),
    "model_quantized.onnx": _File(
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
}


def user_cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "issue-triage"


def default_model_folder() -> Path:
    if folder := os.environ.get("TRIAGE_MODEL_DIR"):
        return Path(folder)
    return user_cache_folder() / "model"


def fetch_model(folder: Path, progress: Callable[[int, int], None] | None = None) -> Path:
    """Download the files that `folder` lacks. `progress` is told the bytes done and the total."""
    missing = {name: file for name, file in _FILES.items() if not (folder / name).is_file()}
    done, total = 0, sum(file.size for file in missing.values())

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done, total)

    for name, file in missing.items():
        data = _download(file, advance)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                Path(scratch, name).write_bytes(data)
                Path(scratch, name).replace(folder / name)
        except OSError as error:
            raise FixInput(
                f"Cannot save the embedding model in {folder}: {error.strerror}. "
                "Set TRIAGE_MODEL_DIR to a folder that you can write to."
            ) from error
    return folder


def _download(file: _File, advance: Callable[[int], None]) -> bytes:
    import requests

    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    # Messages leave out the address, since a mirror's may hold a password.
    problem = f"Cannot download {file.remote} of {MODEL} from the model hub"
    advice = f"check HF_ENDPOINT, or set TRIAGE_MODEL_DIR to a folder with {' and '.join(_FILES)}"
    data = bytearray()
    try:
        url = f"{hub}/{MODEL}/resolve/main/{file.remote}"
        with requests.get(url, stream=True, timeout=_TIMEOUT) as reply:
            if reply.status_code == 429 or reply.status_code >= 500:
                raise RetryLater(f"{problem} (HTTP {reply.status_code}). Try again later.")
            if reply.status_code != 200:
                raise FixInput(f"{problem} (HTTP {reply.status_code}): {advice}.")
            for chunk in reply.iter_content(1 << 18):
                data += chunk
                if len(data) > file.size:
                    break
                advance(len(chunk))
    except requests.RequestException as error:
        raise RetryLater(f"{problem} ({type(error).__name__}). Try again, {advice}.") from None
    if hashlib.sha256(data).hexdigest() != file.sha256:
        raise FixInput(f"{problem} (it sent a file with another hash): {advice}.")
    return bytes(data)


class Embedder:
    """Turns a text into a unit vector, and remembers it."""

    def __init__(self, folder: Path | Callable[[], Path]) -> None:
        self._folder = folder
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def embed(self, text: str) -> NDArray[np.float32]:
        self.prepare([text])
        return self._vectors[text]

    def prepare(self, texts: Sequence[str]) -> None:
        """Embeds ahead of use, on several cores."""
        if not (new := [text for text in dict.fromkeys(texts) if text not in self._vectors]):
            return
        if len(self._vectors) >= _REMEMBERED:
            self._vectors.clear()
        tokenizer, session = self._model
        tokens = [tokenizer.encode(text).ids for text in new]
        spread = self._workers.map if len(new) > 1 else map
        self._vectors.update(zip(new, spread(partial(self._run, session), tokens), strict=True))

    @cached_property
    def _workers(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(min(_CORES, os.cpu_count() or 1), "embedder")

    @staticmethod
    def _run(session: Any, tokens: list[int]) -> NDArray[np.float32]:
        import numpy as np  # here, since a run with nothing due never needs it

        # One text a run: the model quantises by the range of its input, so a batch would mix them.
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        weights = np.where(ids[0] > _LAST_SYMBOL, 1, 0.1).astype(np.float32)
        vector: NDArray[np.float32] = weights @ session.run(None, inputs)[0][0]
        return vector / np.float32(np.linalg.norm(vector))

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        folder = self._folder() if callable(self._folder) else self._folder
        vocabulary, weights = (_read_checked(folder / name, file) for name, file in _FILES.items())

        # Imported late: they are slow to load, and indexing alone needs neither.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        tokenizer = Tokenizer.from_str(vocabulary.decode())
        tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        return tokenizer.compile(), session


def _read_checked(path: Path, file: _File) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FixInput(
            f"Cannot read {path}: {error.strerror}. Put {file.remote} of {MODEL} there."
        ) from error
    if hashlib.sha256(data).hexdigest() != file.sha256:
        raise FixInput(f"{path} is damaged or from another model. Delete it, and it is downloaded again.")
    return data
