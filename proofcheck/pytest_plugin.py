"""The options of the pytest plugin. Every pytest run imports this file, so it imports nothing more until asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("proofcheck", "checking written proofs")
    group.addoption("--proofcheck", action="store_true", help="Make each step of each document a test.")
    group.addoption("--proofcheck-strict", action="store_true", help="As --proofcheck, and undecided steps fail.")
    group.addoption("--proofcheck-context", metavar="FILE", help="A document whose declarations hold in every file.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("proofcheck") or config.getoption("proofcheck_strict"):
        from proofcheck.pytest_steps import StepCollection

        config.pluginmanager.register(StepCollection(config), "proofcheck-steps")
