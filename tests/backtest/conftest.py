import pytest


@pytest.fixture
def released(project):
    """Twelve classes, tagged v1.0 on day 0. The next commit falls on day 10."""
    project.git("tag", "v1.0")
    project.day = 10
    return project
