"""A small sentence-embedding model: fetched once, checked by hash, loaded on first use."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from triage.search.issues.model_files import FILES, NETWORK, VOCABULARY

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_TOKENS = 96
_LAST_SYMBOL = 1100  # lower token ids are markers, punctuation and single letters, which say little
_MAX_THREADS = 4
_MAX_CACHED = 100_000  # vectors, 1.5 KB each


def user_cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "issue-triage"


def default_model_folder() -> Path:
    if folder := os.environ.get("TRIAGE_MODEL_DIR"):
        return Path(folder)
    return user_cache_folder() / "model"


def fetch_model(folder: Path, progress: Callable[[int, int], None] | None = None) -> Path:
    """Downloads the files that `folder` lacks, and returns it. `progress` gets bytes done and total."""
    if missing := [file for file in FILES if not (folder / file.name).is_file()]:
        from triage.search.issues.model_hub import download

        download(missing, folder, progress)
    return folder


class Embedder:
    """Turns a text into a unit vector, and remembers it."""

    def __init__(self, folder: Path | Callable[[], Path]) -> None:
        self._folder = folder
        self._vectors: dict[str, NDArray[np.float32] | Future[NDArray[np.float32]]] = {}

    def embed(self, text: str) -> NDArray[np.float32]:
        vector = self._vectors.get(text)
        if vector is None:
            job = self._job(text)
            vector = job()
        elif isinstance(vector, Future):
            vector = vector.result()
        self._vectors[text] = vector
        return vector

    def prepare(self, texts: Iterable[str]) -> None:
        """Starts embedding on other cores, and returns without waiting."""
        for text in texts:
            if text not in self._vectors:
                self._vectors[text] = self._workers.submit(self._job(text))

    def _job(self, text: str) -> Callable[[], NDArray[np.float32]]:
        """Tokenises the text, and returns the rest of the work as a call that any thread can make."""
        if len(self._vectors) >= _MAX_CACHED:
            self._vectors.clear()
        tokenizer, session = self._model
        return partial(self._run, session, tokenizer.encode(text).ids)

    @cached_property
    def _workers(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1), "embedder")

    @staticmethod
    def _run(session: Any, tokens: list[int]) -> NDArray[np.float32]:
        """Returns the weighted mean of the tokens' vectors, at unit length."""
        import numpy as np  # here, since a run with nothing due never needs it

        # One text a run: the model quantises by the range of its input, so a batch would mix them.
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        weights = np.where(ids[0] > _LAST_SYMBOL, 1, 0.1).astype(np.float32)
        vector: NDArray[np.float32] = weights @ session.run(None, inputs)[0][0]
        return vector / np.float32(np.linalg.norm(vector))

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        """The tokenizer and the ONNX session."""
        folder = self._folder() if callable(self._folder) else self._folder
        vocabulary, weights = VOCABULARY.read(folder), NETWORK.read(folder)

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
