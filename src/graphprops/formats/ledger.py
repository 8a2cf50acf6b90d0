"""Writing into a user's folder, where we replace or remove only the files that we wrote."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from graphprops._kernels.cache import write_atomically


class Ledger:
    """A file with a line for each file that we wrote below its folder: a checksum and a name."""

    def __init__(self, file: Path) -> None:
        self.file, self.folder = file, file.parent
        self.lines = set(file.read_bytes().splitlines() if file.is_file() else ())

    def _is_unchanged(self, name: str, *also: bytes) -> bool:
        path = self.folder / name
        if path.is_symlink() or not path.is_file():
            return False
        return (content := path.read_bytes()) in also or _line(name, content) in self.lines

    def allows(self, name: str, content: bytes) -> bool:
        """Tell whether nothing of the user's would be lost by writing this file."""
        return not os.path.lexists(self.folder / name) or self._is_unchanged(name, content)

    def note(self, files: Mapping[str, bytes]) -> None:
        """Count some files as ours."""
        fresh = {_line(*file) for file in files.items()} - self.lines
        self.folder.mkdir(exist_ok=True)
        with self.file.open("ab") as record:
            record.writelines(line + b"\n" for line in sorted(fresh))
        self.lines |= fresh

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write files. They are noted first, so that a run that is stopped still knows them."""
        self.note(files)
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.folder / name, content)

    def keep_only(self, files: Mapping[str, bytes]) -> None:
        """Remove and forget all our other files, but leave in place any that was edited."""
        names = {os.fsdecode(unquote_to_bytes(line[66:])) for line in self.lines}
        for name in names - files.keys():
            if self._is_unchanged(name):
                (self.folder / name).unlink()
        self.lines = {_line(*file) for file in files.items()}
        write_atomically(self.file, b"".join(line + b"\n" for line in sorted(self.lines)))


def _line(name: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {quote(os.fsencode(name))}".encode()
