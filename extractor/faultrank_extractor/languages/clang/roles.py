"""Give tokens the roles that libclang found for them."""

import numpy as np

from faultrank_extractor.languages.clang.positions import Positions
from faultrank_extractor.languages.clang.records import FileReport
from faultrank_extractor.model.arrays import Bytes, Ints
from faultrank_extractor.model.vocabulary import CALLED, FIELD, MEMBER, METHOD
from faultrank_extractor.tokens.stream import Tokens

_ANGLE_DEPTHS = {ord(">"): 1, ord("G"): 2, ord("<"): -1}


def exact_roles(guessed: Bytes, tokens: Tokens, positions: Positions, report: FileReport) -> Bytes:
    """No name is BARE, since what each one means is known. Inactive tokens keep their guesses."""
    roles = np.zeros_like(guessed)
    roles[_called_values(tokens, positions.ending(report.value_ends))] = CALLED
    constructed = positions.starting(report.type_names)
    roles[constructed] |= guessed[constructed] & CALLED

    # As with tokens, a field is the method's own when it is reached through `this`, or bare.
    used = positions.starting(report.own_field_uses)
    roles[used[~tokens.at(used - 1, ".-") | tokens.at(used - 2, "z")]] |= MEMBER
    roles[positions.starting(report.fields)] = FIELD
    roles[positions.starting(report.methods)] = METHOD
    return np.where(positions.is_inactive, guessed, roles)


def _called_values(tokens: Tokens, ends: Ints) -> Ints:
    ends = ends[(ends > 0) & tokens.at(ends + 1, "(")]
    for index in np.flatnonzero(tokens.at(ends, ">G")).tolist():
        ends[index] = _before_template_arguments(tokens.shape, ends.item(index))
    return ends


def _before_template_arguments(shape: bytes, at: int) -> int:
    depth = _ANGLE_DEPTHS[shape[at]]
    while depth > 0 and at > 1 and shape[at] != ord(";"):
        at -= 1
        depth += _ANGLE_DEPTHS.get(shape[at], 0)
    return at - 1 if depth == 0 else 0
