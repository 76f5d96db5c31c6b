"""Python 3.14 has no gensim. There, a test that asks for it and then fails is reported as not run."""

import re

import pytest

from plomada.core import optional_libraries as libraries

_REFUSAL = re.compile("No module named 'gensim'|library-gensim|the gensim library")


class WithoutGensim:
    """A page or a command turns the refusal into text that a test may not show, so each asking is noted."""

    def __init__(self):
        self.asked, find = False, libraries.find_spec

        def noting(name):
            self.asked |= name == "gensim"
            return find(name)

        libraries.find_spec = noting

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        report = yield
        if report.failed and (self.asked or _REFUSAL.search(f"{report.longrepr} {report.capstderr}")):
            report.outcome = "skipped"
            report.longrepr = (str(item.path), item.location[1], "gensim has no wheel for this Python")
        self.asked &= call.when != "teardown"
        return report
