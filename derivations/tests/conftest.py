"""Closes the run with the slide steps that it has shown to fail."""

import textwrap


def pytest_terminal_summary(terminalreporter):
    findings = sorted(
        finding
        for report in terminalreporter.stats.get("passed", [])
        for name, finding in report.user_properties
        if name == "finding"
    )
    if findings:
        terminalreporter.section(f"{len(findings)} steps of the slides fail")
        for _, step, statement, witness in findings:
            terminalreporter.line(f"{step}: {statement}")
            terminalreporter.line(textwrap.fill(witness, 79, initial_indent="    ", subsequent_indent="    "))
