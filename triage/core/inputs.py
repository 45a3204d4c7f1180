"""Reads what users hand over: files within stated limits, and words in any letter case."""

import gzip
import zlib
from pathlib import Path
from typing import Any

from triage.core.errors import FixInput

KB = 1024
MB = 1024 * KB


def lowered(value: Any) -> Any:
    """For a validator: anything but text passes on, to be rejected by its own rule."""
    return value.strip().lower() if isinstance(value, str) else value


def too_large(name: object, limit: int) -> FixInput:
    size = f"{limit // MB} MB" if limit >= MB else f"{limit // KB} KB"
    return FixInput(f"{name} is larger than the limit of {size}. Shorten it.")


def read_text(path: Path, limit: int) -> str:
    """The text of a UTF-8 file, gzipped if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            if path.is_file():  # measured before it is held in memory, which a pipe does not allow
                file.seek(limit)
                if file.read(1):
                    raise too_large(path, limit)
                file.seek(0)
            data = file.read(limit + 1)
        if len(data) > limit:
            raise too_large(path, limit)
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FixInput(
            f"{path} is not UTF-8 text. Save it as UTF-8, or name it .gz if it is gzipped."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise FixInput(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
