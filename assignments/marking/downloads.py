"""Read the downloads from Moodle or Canvas."""

from collections.abc import Iterator
from pathlib import Path
from time import localtime
from typing import NamedTuple
from zipfile import ZipFile


class Entry(NamedTuple):
    """A file inside a zip, or one that was downloaded by itself."""

    download: Path
    path: str
    size: int
    date: tuple[int, ...]

    def read(self) -> bytes:
        if self.download.suffix.lower() != ".zip":
            return self.download.read_bytes()
        with ZipFile(self.download, metadata_encoding="utf-8") as archive:
            return archive.read(self.path)


def entries(download: Path) -> Iterator[Entry]:
    if download.suffix.lower() != ".zip":
        status = download.stat()
        yield Entry(download, download.name, status.st_size, localtime(status.st_mtime)[:6])
        return
    with ZipFile(download, metadata_encoding="utf-8") as archive:
        for info in archive.infolist():
            if not info.is_dir():
                yield Entry(download, info.filename, info.file_size, info.date_time)
