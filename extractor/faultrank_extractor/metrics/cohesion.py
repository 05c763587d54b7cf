"""How far a class's methods work on the same fields."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from faultrank_extractor.metrics.basic import Columns, ratio
from faultrank_extractor.metrics.membership import Membership
from faultrank_extractor.model.arrays import Ints, distinct, find_among, ints, run_starts
from faultrank_extractor.model.vocabulary import FIELD, MEMBER, SYMBOL_BITS


class Cohesion:
    def __init__(self, members: Membership) -> None:
        self._members = members
        fields = members.symbols(FIELD)
        self._field_rows = fields >> SYMBOL_BITS
        unit, symbol = members.mentions(MEMBER)
        found, field = find_among(members.row.take(unit) << SYMBOL_BITS | symbol, fields)
        method = members.method[unit[found]]
        uses = distinct((method * len(fields) + field)[method < len(members.methods)])
        # Each distinct use of a field by a method, in the order of the methods.
        self._methods, self._fields = np.divmod(uses, max(len(fields), 1))

    def columns(self) -> Columns:
        classes, method_rows = len(self._members.classes), self._members.method_rows
        methods = np.bincount(method_rows, minlength=classes)
        fields = np.bincount(self._field_rows, minlength=classes)
        uses = np.bincount(method_rows[self._methods], minlength=classes)
        sharing = self._count_sharing_pairs()
        apart = methods * (methods - 1) // 2 - sharing
        unused = methods - uses / np.maximum(fields, 1)
        return {
            "nof": fields,
            "lcom": np.maximum(apart - sharing, 0),
            "lcom3": ratio(unused * (fields > 0), methods - 1),
        }

    def _count_sharing_pairs(self) -> Ints:
        """A set of a class's methods is an integer, with a bit for each method seen so far."""
        seen = [0] * len(self._members.classes)
        sharing = [0] * len(self._members.classes)
        users = [0] * len(self._field_rows)
        fields, to_come = self._fields.tolist(), np.bincount(self._fields).tolist()
        starts = np.flatnonzero(run_starts(self._methods))
        rows = self._members.method_rows[self._methods[starts]].tolist()
        for row, (start, stop) in zip(rows, pairwise([*starts.tolist(), len(fields)]), strict=True):
            bit, earlier = 1 << seen[row], 0
            seen[row] += 1
            for field in fields[start:stop]:
                earlier |= users[field]
                to_come[field] -= 1
                users[field] = users[field] | bit if to_come[field] else 0  # frees a large set
            sharing[row] += earlier.bit_count()
        return ints(sharing)

    def groups(self, methods: Ints) -> list[list[int]]:
        """Some methods, grouped so that no two groups share a field. Largest first."""
        starts, stops = (np.searchsorted(self._methods, methods + step) for step in (0, 1))
        fields_of = {
            method: self._fields[start:stop].tolist()
            for method, start, stop in zip(methods.tolist(), starts, stops, strict=True)
        }
        users = defaultdict(list)
        for method, fields in fields_of.items():
            for field in fields:
                users[field].append(method)

        groups = []
        for first in list(fields_of):
            group, waiting = [], [first]
            while waiting:
                if (method := waiting.pop()) in fields_of:
                    group.append(method)
                    waiting += [u for field in fields_of.pop(method) for u in users.pop(field, [])]
            groups += [sorted(group)] if group else []
        return sorted(groups, key=len, reverse=True)
