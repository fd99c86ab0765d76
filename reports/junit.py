"""Findings as JUnit XML, for CI systems."""

from collections.abc import Callable
from xml.etree import ElementTree

from ..checks.findings import Finding
from .terminal import shown


def _details(finding: Finding) -> str:
    lines = [finding.message]
    if finding.expected and finding.found:
        lines.append(f"Expected {finding.expected}; found {finding.found}.")
    if finding.see:
        lines.append(f"See: labelaudit {finding.see}")
    return "\n".join(map(shown, lines))


def junit_xml(findings: list[Finding], is_blocking: Callable[[Finding], bool]) -> str:
    """A test case for each finding. Only those that fail the run are failures."""
    root = ElementTree.Element("testsuites", name="labelaudit")
    suites = {
        name: ElementTree.SubElement(root, "testsuite", name=name)
        for name in sorted({f.suite for f in findings})
    }
    for finding in findings:
        case = ElementTree.SubElement(
            suites[finding.suite],
            "testcase",
            classname=shown(finding.check_id),
            name=shown(finding.key),
        )
        outcome = (
            "failure"
            if is_blocking(finding)
            else {"crashed": "error", "skipped": "skipped"}.get(finding.status)
        )
        if outcome:
            # Some CI systems show the attribute, and others the text.
            element = ElementTree.SubElement(case, outcome, message=shown(finding.message))
            element.text = _details(finding)
        elif finding.status != "pass":
            ElementTree.SubElement(case, "system-out").text = _details(finding)
    for element in (root, *suites.values()):
        for count, tag in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=True) + "\n"
