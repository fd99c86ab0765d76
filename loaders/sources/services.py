"""Where GitHub and Hugging Face are, and which token each of their hosts may see."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit

from ...errors import InputError

PUBLIC_GITHUB = {
    "GITHUB_API_URL": "https://api.github.com",
    "LABELAUDIT_GITHUB_RAW_URL": "https://raw.githubusercontent.com",
    "LABELAUDIT_GITHUB_LFS_URL": "https://media.githubusercontent.com/media",
}


@dataclass(frozen=True)
class Service:
    base: str
    token: str | None = field(repr=False)
    sign_in: str
    """How a user gives it a token, as part of a sentence."""

    def url(self, *parts: str) -> str:
        """An address here. Each part has been through `quoted`, or is our own text."""
        return "/".join([self.base.rstrip("/"), *filter(None, parts)])


def quoted(path: str, safe: str = "/") -> str:
    if ".." in path.split("/"):
        raise InputError(f"{path}: a remote path cannot leave its repository")
    return quote(path, safe=safe, errors="replace")


def _github_base(variable: str) -> str:
    return os.environ.get(variable) or PUBLIC_GITHUB[variable]


def _is_public(base: str) -> bool:
    return urlsplit(base).hostname in {urlsplit(url).hostname for url in PUBLIC_GITHUB.values()}


def _github(base: str) -> Service:
    # As in GitHub Actions, the token was issued by whichever GitHub GITHUB_API_URL names.
    if _is_public(base) != _is_public(_github_base("GITHUB_API_URL")):
        return Service(base, None, "set GITHUB_TOKEN, with GITHUB_API_URL on the same GitHub")
    return Service(base, os.environ.get("GITHUB_TOKEN", "").strip() or None, "set GITHUB_TOKEN")


def github_raw() -> Service:
    return _github(_github_base("LABELAUDIT_GITHUB_RAW_URL"))


def github_lfs() -> Service:
    return _github(_github_base("LABELAUDIT_GITHUB_LFS_URL"))


def github_api() -> Service:
    return _github(_github_base("GITHUB_API_URL"))


def github_api_for_files() -> Service:
    """An enterprise server knows nothing of files that come from the public host."""
    if _is_public(github_raw().base):
        return _github(PUBLIC_GITHUB["GITHUB_API_URL"])
    return github_api()


def _stored_hub_token() -> str:
    """What `hf auth login` stored, looked for where `huggingface_hub` looks."""
    if os.environ.get("HF_HUB_DISABLE_IMPLICIT_TOKEN", "").upper() in ("1", "ON", "YES", "TRUE"):
        return ""
    home = os.environ.get("HF_HOME") or Path(
        os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface"
    )
    path = Path(os.path.expandvars(os.environ.get("HF_TOKEN_PATH") or Path(home, "token")))
    try:
        return path.expanduser().read_text(encoding="ascii")
    except (OSError, ValueError, RuntimeError):
        return ""


def hub() -> Service:
    given = os.environ.get("HF_TOKEN") or os.environ.get("HUGGING_FACE_HUB_TOKEN")
    return Service(
        os.environ.get("HF_ENDPOINT") or "https://huggingface.co",
        (given or _stored_hub_token()).strip() or None,
        "run `hf auth login` or set HF_TOKEN",
    )
