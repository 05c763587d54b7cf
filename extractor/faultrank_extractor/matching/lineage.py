"""Following each row through a series of releases."""

import numpy as np

from faultrank_extractor.matching.identity import Identities
from faultrank_extractor.matching.pairing import match_identities
from faultrank_extractor.model.arrays import Ints


class Lineages:
    """Numbers rows from 0, so that a row has one number in every release that holds it."""

    def __init__(self) -> None:
        self.count = 0
        self._last: tuple[Identities, Ints] | None = None
        self._gone: dict[tuple[str, str, str], int] = {}

    def follow(self, rows: Identities) -> Ints:
        """The numbers of the next release's rows."""
        numbers = np.full(len(rows.name), -1)
        if self._last:
            old, old_numbers = self._last
            old_rows = match_identities(old, rows)
            numbers[old_rows >= 0] = old_numbers[old_rows[old_rows >= 0]]
            for row in np.setdiff1d(np.arange(len(old_numbers)), old_rows).tolist():
                self._gone[_key(old, row)] = int(old_numbers[row])
        for row in np.flatnonzero(numbers < 0).tolist():
            # What was backported to 1.9.5 is absent from 1.10.0, and is back in 1.10.1.
            numbers[row] = self._gone.pop(_key(rows, row), self.count)
            self.count += int(numbers[row] == self.count)
        self._last = rows, numbers
        return numbers


def _key(rows: Identities, row: int) -> tuple[str, str, str]:
    return rows.path[row], rows.name[row], rows.parameters[row]
