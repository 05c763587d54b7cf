"""Strip a head of what does not bear on its form, keeping track of where the rest stood."""

import re

Offsets = tuple[int, ...]

# Array bounds, attributes, `export`, and the condition of `explicit(...)`.
_NOISE = re.compile(r"\[\]|a(?:\(\))?|x|(?<=s)\(\)")
_OPERATOR = re.compile(r"O(?:\(\)(?=[(<>G,])|[^(;{]|(?<=d)\(\))+")
_ANGLE = re.compile(r"<(?<=[nMTK]<)|[>G]")
_MAX_ANGLE_DEPTH = 50
_ANGLE_DEPTHS = {"<": 1, ">": -1, "G": -2}
_LIKELY_COMPARISON = re.compile(r"<(?:(?<=M<)|(?<=n<)(?=[0d]))")
_LAST_OPENING = re.compile(r"<(?<=n<)(?=[^<]*\Z)")
_TYPE_PARAMETER = re.compile(r"[cs]_?([nM])")


class PlainHead:
    """Has no attributes, bounds or template arguments, and one `o` for an operator's name."""

    def __init__(self, full: str) -> None:
        self.offsets: list[int] = []
        self.template_parameters: list[int] = []
        self.with_arguments: set[int] = set()  # the names that had template arguments
        self.is_complete = True  # its `{` cannot be inside template arguments
        self._unclosed = 0
        kinds: list[str] = []
        in_initialiser = False
        at = 0
        while at < len(full):
            if noise := _NOISE.match(full, at):
                at = noise.end()
            elif full[at] == "<" and kinds[-1:] in (["n"], ["M"], ["T"]):
                at = self._skip_arguments(full, at, in_initialiser)
            else:
                operator = _OPERATOR.match(full, at)
                kinds.append("o" if operator else full[at])
                in_initialiser |= kinds[-1] == "="
                self.offsets.append(at)
                at = operator.end() if operator else at + 1
        self.shape = "".join(kinds)
        self.is_explicit_specialisation = "T<>" in full

    def _skip_arguments(self, full: str, opening: int, in_initialiser: bool) -> int:
        if self._unclosed > _MAX_ANGLE_DEPTH:  # a table of comparisons
            return opening + 1
        closing = _closing_angle(full, opening)
        if not closing and not in_initialiser:
            self.is_complete = full.endswith(";")
            closing = _closing_past_comparison(full, opening)
        if not closing:
            self._unclosed += 1
            return opening + 1
        if full[opening - 1] == "T":
            found = _TYPE_PARAMETER.finditer(full, opening, closing)
            self.template_parameters += [name.start(1) for name in found]
        self.with_arguments.add(opening - 1)
        return closing + 1

    def names(self, start: int, end: int) -> Offsets:
        """The offsets of the names in a stretch, and of a `::` that begins it."""
        leading = (start,) if self.shape[start:end].startswith("/") else ()
        named = (at for at in range(start, end) if self.shape[at] in "nM")
        return tuple(self.offsets[at] for at in (*leading, *named))

    def group(self, match: re.Match[str], name: str) -> Offsets:
        return self.names(*match.span(name)) if match[name] else ()


def _closing_angle(full: str, opening: int, comparison: int = -1) -> int:
    """Where template arguments end, or 0."""
    depth = 0
    for angle in _ANGLE.finditer(full, opening):
        depth += 0 if angle.start() == comparison else _ANGLE_DEPTHS[angle[0]]
        if depth <= 0:
            return angle.start()
        if depth > _MAX_ANGLE_DEPTH:
            break
    return 0


def _closing_past_comparison(full: str, opening: int) -> int:
    """In `enable_if_t<N < 3>`, one `<` opens nothing: most likely one by a number or a capital."""
    comparison = _LIKELY_COMPARISON.search(full, opening + 1) or _LAST_OPENING.search(
        full, opening + 1
    )
    return _closing_angle(full, opening, comparison.start()) if comparison else 0
