"""Read the web address of a repository, or of a folder or file in one."""

import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ...errors import InputError
from ...manifest.sections import Remote

if TYPE_CHECKING:
    from .hosts import GitHub, Hub

NAME = r"(?!\.\.?(?:/|$))[\w.-]+"
PLACE = r"(?:/(?P<view>tree|blob|resolve|raw)/(?P<rest>.+))?"
FORMS = {
    "github": rf"(?i:github\.com)/(?P<name>{NAME}/{NAME}?)(?:\.git)?{PLACE}",
    # The oldest datasets have no owner.
    "huggingface": rf"(?i:huggingface\.co|hf\.co)/datasets/(?P<name>(?:{NAME}/)?{NAME}){PLACE}",
}
MOST_SLASHES_IN_A_REF = 7


def is_address(source: str | Path) -> bool:
    """Whether SOURCE is meant as a web address, though it may be one that `pinned` refuses."""
    text = str(source).strip()
    if re.match(r"[a-z][a-z0-9+]+://|https?:/", text, re.IGNORECASE):
        return True
    hosts = r"(www\.|git@)?(github\.com|huggingface\.co|hf\.co)([/:]|$)"
    # A clone may be kept in a folder named after its host.
    return bool(re.match(hosts, text, re.IGNORECASE)) and not Path(text).exists()


def _parsed(address: str) -> tuple[str, re.Match[str]]:
    bare = re.sub(r"^(https?:/+)?(www\.)?|[?#].*", "", address.strip(), flags=re.IGNORECASE)
    for service, form in FORMS.items():
        if found := re.fullmatch(form, bare.rstrip("/"), re.ASCII):
            return service, found
    raise InputError(
        f"{address}: this address cannot be read. Give https://github.com/OWNER/REPO or "
        "https://huggingface.co/datasets/OWNER/NAME, or a folder or file in one. "
        "From anywhere else, download the files and give their folder"
    )


def _commit(host: "GitHub | Hub", revision: str) -> str:
    from .hosts import FULL_COMMIT

    return revision if FULL_COMMIT.fullmatch(revision) else host.commit(revision)


def _split(host: "GitHub | Hub", parts: list[str]) -> tuple[str, list[str]]:
    """The commit that the first parts name, and the rest. Only the host knows where a ref ends."""
    from .transfers import NotFoundError

    shortest = min(3, len(parts)) if parts[0] == "refs" else 1
    errors = []
    for length in range(shortest, min(len(parts), MOST_SLASHES_IN_A_REF + 1) + 1):
        try:
            return _commit(host, "/".join(parts[:length])), parts[length:]
        except NotFoundError as error:
            errors.append(error)
    raise errors[0]


def pinned(address: str, ref: str | None) -> tuple[Remote, str | None]:
    """The repository at a full commit, and the name in its `folder` of the one file, if any.

    `ref` takes the place of a revision in the address.
    """
    service, found = _parsed(address)
    from .hosts import GitHub, Hub

    host = GitHub(found["name"]) if service == "github" else Hub(found["name"])
    parts = [unquote(part) for part in (found["rest"] or "").split("/") if part]
    if ".." in "/".join(parts).split("/"):
        raise InputError(f"{address}: a remote path cannot leave its repository")
    commit, parts = _split(host, parts) if parts else (None, [])
    if ref or not commit:
        commit = _commit(host, ref or host.default_revision)
    parts = "/".join(parts).split("/") if parts else []
    file = parts.pop() if parts and found["view"] != "tree" else None
    keys = {service: host.name, "revision": commit, "folder": "/".join(parts)}
    return Remote.model_validate(keys), file
