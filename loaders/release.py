"""Find a release's manifest, and the files that it names."""

import glob
import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, nearest
from ..manifest import Manifest
from ..sections import File
from ..toml_files import read_toml

BUILT_IN = Path(__file__).parent.parent / "releases"
MANIFEST_NAME = "labelaudit.toml"
DATA_ROLES = ("gold", "items", "annotations")


class Located(NamedTuple):
    name: str
    path: Path
    split: str | None = None


@dataclass
class Release:
    """A manifest, and where its files are. It never hands out a file from elsewhere."""

    manifest: Manifest
    home: Path
    data: Path | None = None
    refresh: bool = False
    named_by_user: set[str] = field(default_factory=set)
    used: dict[tuple[str, str], Path] = field(default_factory=dict)

    @property
    def version(self) -> str | None:
        return self.manifest.version or (self.manifest.remote and self.manifest.remote.revision)

    def describes_another_version(self, version: str | None) -> bool:
        """Whether something tied to `version` is about another one. Commits may be abbreviated."""
        remote = self.manifest.remote
        for ours in (self.manifest.version, remote and remote.revision):
            if version and ours:
                short, long = sorted((version, ours), key=len)
                if short == long or (
                    len(short) >= 7 and len(long) == 40 and long.startswith(short)
                ):
                    return False
        return version is not None

    def files(self, section: File, role: str) -> list[Located]:
        paths = section.path
        named = paths.items() if isinstance(paths, dict) else [(None, path) for path in paths]
        return [
            found._replace(split=split) for split, name in named for found in self.find(name, role)
        ]

    def file(self, name: str, role: str) -> Path:
        return self.find(name, role)[0].path

    def find(self, name: str, role: str) -> list[Located]:
        found = self._local(name, role) or self._remote(name, role)
        for located in found:
            self.used[role, located.name] = located.path
        return found

    def _local(self, name: str, role: str) -> list[Located]:
        if name in self.named_by_user:
            if not Path(name).is_file():
                raise InputError(f"{name}: no such file")
            return [Located(Path(name).name, Path(name))]
        if name.startswith(("http://", "https://")):
            return []
        may_download = self.manifest.remote is not None and self.data is None
        folders = [self.data or self.home, self.home]
        if role in DATA_ROLES or (role == "licence" and may_download):
            # Falling back to another folder could audit another version without a word.
            folders = [] if may_download else folders[:1]
        for folder in folders:
            if found := _in_checkout(folder, name, self.manifest):
                return found
        if may_download:
            return []
        others = [path.name for path in folders[0].iterdir()]
        hint = nearest(name, others) or " --data says which folder holds the release's files."
        raise InputError(f"{folders[0] / name}: no such file.{hint}")

    def _remote(self, name: str, role: str) -> list[Located]:
        from .remote import DownloadError, download

        try:
            return [Located(name, download(self.manifest, name, self.refresh, role == "licence"))]
        except DownloadError as error:
            if "://" in name:
                raise
            wanted = " and ".join(dict.fromkeys([*_data_files(self.manifest), name]))
            raise InputError(
                f"{error}\nTo work offline, put {wanted} in one folder and pass it with --data."
            ) from None


def _data_files(manifest: Manifest) -> list[str]:
    names: list[str] = []
    for role in DATA_ROLES:
        paths = getattr(getattr(manifest, role), "path", [])
        names += paths.values() if isinstance(paths, dict) else paths
    return names


def _in_checkout(folder: Path, name: str, manifest: Manifest) -> list[Located]:
    """The folder may hold the files themselves, or be a clone of the remote repository."""
    inner = Path(manifest.remote.folder if manifest.remote else "", name).as_posix()
    return _within(folder, name) or [
        file._replace(name=name if file.name == inner else file.name)
        for file in _within(folder, inner)
    ]


def _within(folder: Path, name: str) -> list[Located]:
    outside = InputError(
        f"{name}: a manifest can name only files inside the release's folder ({folder}). "
        "Use --data to say where that is"
    )
    root = folder.resolve()
    if not name:
        raise InputError("a `path` in the manifest is empty")
    if "\0" in name or not (root / name).resolve().is_relative_to(root) or ".." in Path(name).parts:
        raise outside
    # A folder stands for its files, without the markers that Spark and editors leave there.
    pattern = str(Path(glob.escape(name), "**/[!._]*")) if (root / name).is_dir() else name
    matches = glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
    names = [name] if (root / name).is_file() else sorted(matches)
    paths = {match: (root / match).resolve() for match in names}
    if not all(path.is_relative_to(root) for path in paths.values()):
        raise outside
    return [
        Located(path.name if Path(match).is_absolute() else match, path)
        for match, path in paths.items()
        if path.is_file()
    ]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def open_release(
    source: str | Path, data: Path | None = None, ref: str | None = None, refresh: bool = False
) -> Release:
    """The release that SOURCE stands for: a manifest, a folder with one, or a built-in name."""
    built_in = {path.parent.name: path for path in BUILT_IN.glob(f"*/{MANIFEST_NAME}")}
    choices = (Path(source), Path(source) / MANIFEST_NAME, built_in.get(str(source)))
    path = next((choice for choice in choices if choice and choice.is_file()), None)
    if path is None and Path(source).is_dir():
        raise InputError(f"{source} has no {MANIFEST_NAME}. Draft one with `labelaudit init`")
    if path is None:
        hint = nearest(str(source), built_in) or f" Built in: {', '.join(sorted(built_in))}."
        raise InputError(f"{source}: no such manifest, folder or built-in release.{hint}")
    if data is not None and not data.is_dir():
        raise InputError(f"--data {data}: no such folder")
    manifest = read_toml(path, Manifest)
    # In a checkout of the release, its own files are the ones to audit, not the pinned copies.
    has_own_files = manifest.remote and any(
        _in_checkout(path.parent, n, manifest) for n in _data_files(manifest) if "://" not in n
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
