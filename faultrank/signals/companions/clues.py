"""What can suggest that a file belongs in a change, and how much each thing counts."""

from enum import Enum, IntEnum
from posixpath import splitext
from typing import NamedTuple


class Sign(Enum):
    """With its weight in log odds, fitted as docs/evidence/advice.md says."""

    TOGETHER = "together", 3.3
    IN_LIKE_COMMITS = "in like commits", 3.7
    WITH_NEW_FILES = "with new files", 3.2
    SELDOM_ALONE = "seldom alone", -1.8  # a file that is in every commit says little of this one
    NAMESAKE = "namesake", 1.0
    LIKE_PATH = "like path", 1.1
    HEADER = "header", 0.6
    SOURCE = "source", 2.9
    SHARES_WORDS = "shares words", 1.8
    KEEPS_WORDS = "keeps words", 3.9
    NAMES = "names", 1.1
    NAMES_REMOVED = "names removed", 1.9
    CALLS = "calls", 0.5
    CALLS_WRONGLY = "calls wrongly", 3.3
    OVERRIDES = "overrides", 1.2
    OVERRIDES_WRONGLY = "overrides wrongly", 3.3
    DECLARES = "declares", 4.4
    LACKS_DECLARATION = "lacks declaration", 6.3
    LACKS_DEFINITION = "lacks definition", 3.7
    TEST_FOR_NEW_CODE = "test for new code", 2.9
    CODE_FOR_NEW_TESTS = "code for new tests", 1.9
    NOT_SOURCE = "not source", 1.0

    @property
    def weight(self) -> float:
        return float(self.value[1])


class Force(IntEnum):
    VAGUE = 0  # it is told only for want of anything better
    HINT = 1
    FIRM = 2  # a warning can rest on it
    ENOUGH = 3  # for a warning, whatever else is known


class Clue(NamedTuple):
    sign: Sign
    path: str
    strength: float  # 0 to 1
    text: str = ""  # none if it means nothing to a reader by itself
    force: Force = Force.HINT


def file_name(path: str) -> str:
    """With its folder, where the name alone would tell nothing."""
    parts = path.split("/")
    return "/".join(parts[-2:] if parts[-1].startswith(("__", "CMakeLists")) else parts[-1:])


def is_header(path: str) -> bool:
    return splitext(path)[1].lower().startswith(".h")
