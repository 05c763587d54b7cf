import os
import shutil

import pytest

from support import Repo
from support.servers import with_past


@pytest.fixture(scope="module")
def lasting(tmp_path_factory):
    """The environment of a server that serves many tests, and a repository with a past."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "PRE_COMMIT"))]:
            patch.delenv(name)
        patch.setenv("FAULTRANK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        yield with_past(Repo.create(tmp_path_factory.mktemp("lasting") / "repo"))


@pytest.fixture
def lived(lasting, tmp_path):
    """A copy of that repository, in a folder whose name a URI must escape."""
    return Repo(shutil.copytree(lasting.path, tmp_path / "my répo"), lasting.day)
