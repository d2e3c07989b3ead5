"""The sites that the tests share, and the browsers."""

import os
import shutil

import pytest

from browser import Chromium, Firefox
from sites import FILES, LEXICON, site_of


@pytest.fixture(scope="session")
def lexicon(tmp_path_factory):
    return site_of(tmp_path_factory.mktemp("lexicon"), {"lexicon.txt": LEXICON})


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    return site_of(tmp_path_factory.mktemp("collection"), FILES)


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    """Gives the one browser of a kind, which starts when it is first needed."""
    started = {}

    def browser_of(kind):
        if os.name != "posix" or not shutil.which(kind.PROGRAM):
            pytest.skip(f"needs {kind.PROGRAM}")
        if kind not in started:
            started[kind] = kind(tmp_path_factory.mktemp("profile"))
        started[kind].events.clear()
        return started[kind]

    yield browser_of
    for browser in started.values():
        browser.close()


@pytest.fixture(params=[Chromium, Firefox])
def browser(request, running):
    """For what browsers may do differently: layout, input and history."""
    yield (browser := running(request.param))
    assert browser.faults() == []


@pytest.fixture
def chromium(running):
    yield (browser := running(Chromium))
    assert browser.faults() == []
