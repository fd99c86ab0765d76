"""Find a release's manifest, and the files that it names."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ...errors import InputError, nearest
from ...manifest.model import Manifest
from ...manifest.sections import File
from ...manifest.toml_files import read_toml
from .folders import Located, in_checkout

BUILT_IN = Path(__file__).parents[2] / "releases"
MANIFEST_NAME = "labelaudit.toml"
DATA_ROLES = ("gold", "items", "annotations")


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
        if (role, name) in self.used and name not in self.named_by_user:
            return [Located(name, self.used[role, name])]
        found = self._local(name, role) or self._remote(name, role)
        for located in found:
            self.used[role, located.name] = located.path
        return found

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
        if name.startswith(("http://", "https://")):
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
