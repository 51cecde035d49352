"""The Universal Dependencies treebanks, downloaded on first use, and the bundled sample."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from l2s_teach.corpus.conllu import read_conllu
from l2s_teach.corpus.sentence import Sentence
from l2s_teach.files import user_path
from l2s_teach.slips import Slip
from l2s_teach.stop import stop_held

with stop_held():
    import pooch
    import requests
    from requests.adapters import HTTPAdapter, Retry

BASE_URL = "https://raw.githubusercontent.com/UniversalDependencies/"
HERE = Path(__file__).parent
# A busy server is asked again at once, then after 2, 4 and 8 seconds. If there is no network, we
# do not try again.
RETRY = Retry(
    total=4,
    connect=0,
    other=0,
    read=0,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=1,
    raise_on_status=False,
    respect_retry_after_header=False,  # it can be hours
)

# "UD_English-EWT/r2.16/en_ewt-ud-dev.conllu" (repository/tag/file) -> its SHA-256
REGISTRY = dict(map(str.split, (HERE / "registry.txt").read_text(encoding="utf-8").splitlines()))
# ("en_ewt", "dev") -> its file
FILES = {tuple(Path(file).stem.split("-ud-")): file for file in REGISTRY}
# "en_ewt" -> "English"
LANGUAGES = {name: file.removeprefix("UD_").split("-")[0] for (name, _), file in FILES.items()}
# The 20 translations of English PUD's 1,000 sentences
PUD20 = tuple(name for name in LANGUAGES if name.endswith("_pud") and name != "en_pud")


class TreebankError(Slip, OSError):
    """A treebank file is not there and cannot be fetched. The message says how to get it."""


def load_treebank(name: str, split: str = "test") -> list[Sentence]:
    """The sentences of a treebank such as "fr_fqb". Only "en_ewt" has "train" and "dev" too."""
    return read_conllu(treebank_path(name, split))


def load_sample(language: str) -> list[Sentence]:
    """The same few sentences in "en", "fr" or "ja". Tags and trees are model-labelled."""
    if language not in ("en", "fr", "ja"):
        raise ValueError(f"no sample in {language!r}; choose en, fr or ja")
    return read_conllu(HERE / "sample" / f"{language}.conllu")


def data_folder() -> Path:
    """Where treebanks are kept: the folder named by L2S_TEACH_DATA, or else the user's cache."""
    return user_path(os.environ.get("L2S_TEACH_DATA") or pooch.os_cache("l2s-teach"))


def treebank_path(name: str, split: str = "test") -> Path:
    """A treebank's file, downloaded first if it is missing or fails its checksum."""
    if name not in LANGUAGES:
        raise ValueError(f"no treebank {name!r}; choose from {', '.join(LANGUAGES)}")
    if (name, split) not in FILES:
        splits = ", ".join(s for n, s in FILES if n == name)
        raise ValueError(f"{name} has no split {split!r}; choose from {splits}")
    file = FILES[name, split]
    if not _is_intact(file):
        if sys.platform == "emscripten":
            raise TreebankError("A browser cannot download treebanks. Install the course for this.")
        state = "is corrupt (wrong checksum)" if (data_folder() / file).exists() else "is missing"
        if fault := _download(file, data_folder()):
            raise TreebankError(
                f"{Path(file).name} {state}, and {fault}.\n"
                f"{data_folder()} lacks {len(missing_treebanks())} of the {len(REGISTRY)} treebank"
                " files. Where you have a network and may write, set the environment variable"
                " L2S_TEACH_DATA to a new folder, and run `l2s-teach download`.\n"
                "Bring that folder to this machine, set L2S_TEACH_DATA to its full path, and run"
                " `l2s-teach lab`.\n"
                f"This file's address is {BASE_URL}{file}"
            )
    return data_folder() / file


def download_treebanks() -> list[Path]:
    """Fetch every treebank file that is not there yet, and return the paths of all."""
    return [treebank_path(*key) for key in FILES]


def missing_treebanks() -> list[str]:
    """The files that are absent or corrupt. Downloads nothing."""
    return [file for file in REGISTRY if not _is_intact(file)]


def check_addresses() -> Iterator[tuple[str, str | None]]:
    """Download every file afresh, and keep none. Yields each address, and its fault if any."""
    for file in REGISTRY:
        with TemporaryDirectory() as folder:
            yield BASE_URL + file, _download(file, Path(folder))


def _is_intact(file: str) -> bool:
    path = data_folder() / file
    return path.is_file() and pooch.file_hash(path) == REGISTRY[file]


def _download(file: str, folder: Path) -> str | None:
    """Fetch a file into a folder. Returns what went wrong, if anything did."""
    try:
        pooch.create(folder, BASE_URL, registry=REGISTRY).fetch(file, downloader=_save)
    except requests.HTTPError as error:
        reply = error.response
        return f"the download failed (the server answered {reply.status_code} {reply.reason})"
    except requests.RequestException as error:
        return f"the download failed ({type(error).__name__}: is the network down?)"
    except OSError:
        return "its folder is read-only or full"
    except ValueError:
        return "the download has the wrong checksum"
    (folder / file).chmod(0o644)  # pooch leaves a download private, but a class may share it
    return None


def _save(address: str, path: str, _: pooch.Pooch) -> None:
    with requests.Session() as session:
        session.mount(address, HTTPAdapter(max_retries=RETRY))
        reply = session.get(address, timeout=30)
    reply.raise_for_status()
    Path(path).write_bytes(reply.content)
