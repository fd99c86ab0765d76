"""From the name of a licence, or an expression of several, to SPDX ids."""

import re

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

LONGEST_NAME = 400
# What SPDX writes for each part of a name, applied in order to the name's words.
SHORT_FORMS = {
    r"^(https? )?(www )?creativecommons org (licenses|publicdomain)|creative commons": "cc",
    r"^(https? )?(www )?(opensource|spdx) org licenses?|(deed|legalcode|html)( \w\w\w?)?$": "",
    r"(the|license|version|v|international|unported|generic|universal|gnu)": "",
    r"open data commons open database|open database": "odbl",
    r"open data commons": "odc",
    r"attribution": "by",
    r"united states": "us",
    r"non ?commercial": "nc",
    r"share ?alike": "sa",
    r"no ?deriv\w*( works)?": "nd",
    r"^(?=by\b|zero\b)": "cc ",
    r"cc (zero|(cc )?0)": "cc0",
    r"affero general public": "agpl",
    r"lesser general public": "lgpl",
    r"general public": "gpl",
    r"mozilla public": "mpl",
    r"(?<=.) public": "",
    r"^(cc0|odbl|odc by|pddl)$": r"\1 1.0",
    r"^bsd ([23])$|^([23]) clause bsd$": r"bsd \1\2 clause",
}


def words(text: str) -> list[str]:
    """A text without its case, layout and punctuation. A version number is one word."""
    plain = text.casefold().replace("licenc", "licens")
    return re.findall(r"\d+(?:\.\d+)*|[^\W\d_]+", re.sub(r"(?<=gpl)v(?=\d)", " ", plain))


def _canonical(expression: str) -> str | None:
    try:
        found = str(canonicalize_license_expression(expression))
    except InvalidLicenseExpression:
        return None
    # SPDX has retired the GNU ids that do not say whether later versions apply.
    found = re.sub(r"((?:GPL|GFDL)-\d\.\d)\+", r"\1-or-later", found)
    found = re.sub(r"((?:GPL|GFDL)-\d\.\d)(?!-)", r"\1-only", found)
    return None if "LicenseRef-" in found else found


def _single_id(name: str) -> str | None:
    short = " ".join(words(name))
    for long_form, short_form in SHORT_FORMS.items():
        short = " ".join(re.sub(rf"\b(?:{long_form})\b", short_form, short).split())
    dashed = short.replace(" ", "-")
    return next(filter(None, map(_canonical, (name, dashed, f"{dashed}.0"))), None)


def spdx_id(stated: str) -> str | None:
    """The SPDX id of a name such as "CC BY 4.0". Equal expressions get one spelling."""
    if len(stated) > LONGEST_NAME:
        return None
    stated = re.sub(r"(?i) or (any )?later( version)?", "-or-later", " ".join(stated.split()))
    parts = re.split(r"(?i)((?<![\w-])(?:and|or)(?![\w-])|[()])", stated)
    if len(parts) == 1:
        return _single_id(stated)
    parts[::2] = [_single_id(name.strip()) or name for name in parts[::2]]
    if not (expression := _canonical(" ".join(parts))):
        return None
    from license_expression import Licensing

    return str(Licensing().parse(expression).simplify())  # pyright: ignore[reportOptionalMemberAccess]
