"""Find a release's manifest, and the files that it names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from ...errors import InputError, nearest
from ...manifest.model import Manifest
from ...manifest.sections import File
from ...manifest.toml_files import read_toml
from .addresses import is_address
from .archives import INSIDE, SUFFIXES, Archive
from .folders import Located, in_checkout
from .listings import local_files
from .snapshots import snapshot_of

if TYPE_CHECKING:
    from .remote import Repository

BUILT_IN = Path(__file__).parents[2] / "releases"
MANIFEST_NAME = "labelaudit.toml"
DATA_ROLES = ("gold", "items", "annotations")
DATA_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson"),
    *(".parquet", ".pq", ".xlsx", ".xlsm", ".xls", ".ods", ".gz"),
    *(Path(f"a{suffix}").suffix for suffix in SUFFIXES),
}


@dataclass
class Release:
    """A manifest, and where its files are. It never hands out a file from elsewhere."""

    manifest: Manifest
    home: Path
    data: Path | None = None
    refresh: bool = False
    named_by_user: set[str] = field(default_factory=set)
    used: dict[tuple[str, str], Path] = field(default_factory=dict)
    searches: set[tuple[Path, str]] = field(default_factory=set)
    """Each name or pattern of the manifest that found files, with the folder that had them."""
    notes: dict[tuple[str, str], tuple[int, str]] = field(default_factory=dict)
    """For the table `load_notes`: by kind and file, a number of rows and what became of them."""
    archives: dict[Path, Archive] = field(default_factory=dict)
    by_address: bool = False
    """It was opened by its web address: `home` is not searched, and its own licence is read."""

    @cached_property
    def repository(self) -> "Repository | None":
        """The GitHub or Hugging Face repository, if the files are to be downloaded from one."""
        if self.data or not self.manifest.remote:
            return None
        from .remote import Repository

        return Repository.of(self.manifest.remote, self.refresh)

    @property
    def revision(self) -> str | None:
        """The remote's revision. Once files were read, a branch or tag has become its commit."""
        remote = self.manifest.remote
        if self.repository:
            return self.repository.revision_read
        snapshot = snapshot_of((self.data or self.home).resolve())
        if snapshot and (not remote or remote.huggingface):
            return snapshot.name
        return remote.revision if remote else None

    @property
    def version(self) -> str | None:
        stated, remote = self.manifest.version, self.manifest.remote
        return stated if stated and not (remote and stated == remote.revision) else self.revision

    def describes_another_version(self, version: str | None) -> bool:
        """Whether something tied to `version` is about another one. Commits may be abbreviated."""
        remote = self.manifest.remote
        for ours in (self.manifest.version, remote and remote.revision, self.revision):
            if version and ours:
                short, long = sorted((version, ours), key=len)
                if short == long or (
                    len(short) >= 7 and len(long) == 40 and long.startswith(short)
                ):
                    return False
        return version is not None

    def files(self, section: File, role: str) -> list[Located]:
        return [
            found._replace(split=split)
            for split, name in section.names
            for found in self.find(name, role)
        ]

    def file(self, name: str, role: str) -> Path:
        return self.find(name, role)[0].path

    def find(self, name: str, role: str) -> list[Located]:
        inside = INSIDE.fullmatch(name) if name not in self.named_by_user else None
        if inside and not ((self.data or self.home) / inside[1]).is_dir():
            return self.archive(inside[1], role).find(inside[2])
        if (role, name) in self.used and name not in self.named_by_user:
            return [Located(name, self.used[role, name])]
        found = self._local(name, role) or self._remote(name, role)
        for located in found:
            self.used[role, located.name] = located.path
        return found

    def archive(self, name: str, role: str) -> Archive:
        """The archive itself is the input that is recorded, with its checksum."""
        file = self.find(name, role)[0]
        return self.archives.setdefault(file.path, Archive(file))

    def listing(self) -> dict[str, int]:
        """Every file's size in bytes, by the name that `find` accepts."""
        inner = self.manifest.remote.folder if self.manifest.remote else ""
        if self.repository:
            return self.repository.listing(inner)
        if self.manifest.remote and not self.data:
            raise InputError("the files at a plain URL cannot be listed")
        root = (self.data or self.home).resolve()
        # The folder may be a clone of the whole repository.
        folder = (root / inner).resolve()
        return local_files(folder if folder.is_dir() and folder.is_relative_to(root) else root)

    def fetch(self, names: Iterable[str], say: Callable[[str], object]) -> None:
        """Say how much of a repository's files is not cached yet, then download that."""
        if self.repository and self.manifest.remote:
            self.repository.fetch(self.manifest.remote.folder, names, self._checksums(), say)

    def _checksums(self) -> dict[str, str]:
        return {name: checksum.lower() for name, checksum in self.manifest.sha256.items()}

    def _short_name(self, path: Path) -> str:
        """A file's own name, after as many folders as tell it from the other inputs."""
        others = [*map(Path, self.named_by_user), *self.used.values()]
        others = [other.resolve().parts for other in others if other.resolve() != path.resolve()]
        parts = path.resolve().parts[:-1] + (path.name,)
        depth = next(n for n in count(1) if all(other[-n:] != parts[-n:] for other in others))
        return "/".join(parts[-depth:])

    def _local(self, name: str, role: str) -> list[Located]:
        if name in self.named_by_user:
            if not Path(name).is_file():
                raise InputError(f"{name}: no such file")
            return [Located(self._short_name(Path(name)), Path(name))]
        if name.startswith(("http://", "https://")) or (self.by_address and not self.data):
            return []
        may_download = self.manifest.remote is not None and self.data is None
        folders = [self.data or self.home, self.home]
        if role in DATA_ROLES or (role == "licence" and may_download):
            # Falling back to another folder could audit another version without a word.
            folders = [] if may_download else folders[:1]
        for folder in folders:
            if found := in_checkout(folder, name, self.manifest):
                self.searches.add((folder, name))
                return found
        if may_download:
            return []
        others = [path.name for path in folders[0].iterdir()]
        hint = nearest(name, others) or " --data says which folder holds the release's files."
        raise InputError(f"{folders[0] / name}: no such file.{hint}")

    def _remote(self, name: str, role: str) -> list[Located]:
        from .remote import download_from_site, download_url
        from .transfers import DownloadError

        remote, checksums = self.manifest.remote, self._checksums()
        checksum = checksums.get(name, "")
        try:
            if remote is None or "://" in name:
                return [Located(name, download_url(name, checksum, self.refresh))]
            folder = "" if role == "licence" else remote.folder
            if self.repository:
                return self.repository.find(folder, name, checksums)
            path = PurePosixPath(folder, name).as_posix()
            return [Located(name, download_from_site(remote, path, checksum, self.refresh))]
        except DownloadError as error:
            if "://" in name or self.by_address:
                raise
            wanted = " and ".join(dict.fromkeys([*_data_files(self.manifest), name]))
            raise InputError(
                f"{error}\nTo work offline, put {wanted} in one folder and pass it with --data."
            ) from None


def _data_files(manifest: Manifest) -> list[str]:
    sections = filter(None, (getattr(manifest, role) for role in DATA_ROLES))
    return [name for section in sections for _, name in section.names]


def find_manifest(source: str | Path) -> Path | None:
    """The manifest that SOURCE stands for. A data file, an address and some folders have none."""
    if is_address(source):
        return None
    path = Path(source)
    if path.is_file():
        return None if path.suffix.lower() in DATA_SUFFIXES else path
    built_in = {path.parent.name: path for path in BUILT_IN.glob(f"*/{MANIFEST_NAME}")}
    for choice in (path / MANIFEST_NAME, built_in.get(str(source))):
        if choice and choice.is_file():
            return choice
    if path.is_dir():
        return None
    hint = nearest(str(source), built_in) or f" Built in: {', '.join(sorted(built_in))}."
    raise InputError(f"{source}: no such manifest, folder or built-in release.{hint}")


def open_release(
    source: str | Path, data: Path | None = None, ref: str | None = None, refresh: bool = False
) -> Release:
    """The release that SOURCE stands for: a manifest, a folder with one, or a built-in name."""
    path = Path(source) if Path(source).is_file() else find_manifest(source)
    if path is None:
        raise InputError(f"{source} has no {MANIFEST_NAME}. Draft one with `labelaudit init`")
    if data is not None and not data.is_dir():
        raise InputError(f"--data {data}: no such folder")
    manifest = read_toml(path, Manifest)
    # In a checkout of the release, its own files are the ones to audit, not the pinned copies.
    has_own_files = manifest.remote and any(
        in_checkout(path.parent, n, manifest) for n in _data_files(manifest) if "://" not in n
    )
    if has_own_files and not data and not ref:
        data = path.parent
    if ref:
        remote = manifest.remote
        if not data and not (remote and (not remote.url or "{revision}" in remote.url)):
            raise InputError("--ref needs a [remote] with revisions, or --data with those files")
        # The manifest's checksums are those of its own revision.
        if ref != (remote.revision if remote else manifest.version):
            manifest.sha256, manifest.version = {}, ref
        if remote:
            remote.revision = ref
    return Release(manifest, path.parent, data, refresh, used={("manifest", path.name): path})
