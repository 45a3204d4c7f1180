"""Users' files, read within stated limits and written whole, and their words in any letter case."""

import gzip
import os
import re
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from triage.model.errors import FixInput

KB = 1024
MB = 1024 * KB

_QUOTED_BY_GIT = re.compile(r'"(?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})*+"')


def lowered(value: Any) -> Any:
    """Strips text and puts it in lower case. Anything else is left for its validator to reject."""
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
            # In pieces, since one read would reserve the whole limit.
            data = b"".join(islice(iter(lambda: file.read(MB), b""), limit // MB + 1))
        if len(data) > limit:
            raise too_large(path, limit)
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FixInput(
            f"{path} is not UTF-8 text. Save it as UTF-8, or name it .gz if it is gzipped."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise FixInput(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def listed_path(line: str) -> str:
    """The path on one line of `git ls-files`, `find` or a Windows listing."""
    line = line.strip()
    if _QUOTED_BY_GIT.fullmatch(line):  # C escapes, which stand for the bytes of UTF-8
        return line[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    return line.strip('"').replace("\\", "/").removeprefix("./")


def require_writable(path: Path | None) -> None:
    """Refuses an output file that could not be written, before any work is spent on it."""
    if path and (path.is_dir() or not os.access(path.parent, os.W_OK)):
        raise FixInput(f"Cannot write {path}. Name a file in a folder that exists.")


def write_whole(path: Path, data: bytes) -> None:
    """Writes a file so that, if the write fails, whatever was at `path` stays as it was."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".triage-{os.urandom(8).hex()}.tmp"
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(data)
            return
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(data)
        draft.replace(target)
    except OSError as error:
        raise FixInput(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
