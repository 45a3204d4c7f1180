"""The files of the embedding model, pinned by revision and by hash."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from triage.model.errors import FixInput

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"


class ModelFile(NamedTuple):
    """One file of the model. `remote` is its path on the hub."""

    remote: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.remote.rpartition("/")[2]

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256

    def read(self, folder: Path) -> bytes:
        """Returns the file's bytes from `folder`, after checking their hash."""
        path = folder / self.name
        try:
            data = path.read_bytes()
        except OSError as error:
            raise FixInput(
                f"Cannot read {path}: {error.strerror}. Put {self.remote} of {MODEL} there."
            ) from error
        if not self.matches(data):
            raise FixInput(f"{path} is damaged or from another model. Delete it, and it is downloaded again.")
        return data


VOCABULARY = ModelFile(
    "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
)
NETWORK = ModelFile(
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
FILES = VOCABULARY, NETWORK
