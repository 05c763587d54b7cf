"""What the project's macros do to scopes: `BEGIN_NAMESPACE`, `namespace LIB`, `TREE::insert`."""

import re
from typing import NamedTuple

_CALL = re.compile(r"(?P<name>\w+)(?:\((?P<arguments>[^()]*)\))?")
_DEFINITION = re.compile(r"(?:\((?P<parameters>[^()]*)\))?(?P<body>.*)", re.DOTALL)
_BRACE = re.compile(r"(?P<inline>inline\s+)?namespace\b(?P<name>[^{};]*)\{|(?P<other>\{)|\}")
_PLAIN_NAME = re.compile(r"[\w:]*")
ATTRIBUTE = r"(?:\[\[[^\]]*\]\]|(?:__attribute__|__declspec|\b\w{0,40}VISIBILITY)\s*\([^;{}]*\))"
# What a macro beside a namespace's name is usually called, if it stands for an attribute.
_MARK = re.compile(r"EXPORT|API|DLL|DECL|PUBLIC|HIDDEN|VISIB|DEPRECATED|ATTR")
_MAX_DEPTH = 4
_MAX_EXPANSIONS = 100  # for one call, since macros can multiply


class Step(NamedTuple):
    """Into a namespace, or out of one where the name is None."""

    name: str | None
    is_inline: bool = False


class Macros:
    def __init__(self, by_file: dict[int, dict[str, str]]) -> None:
        self._by_file = by_file
        self._definitions: dict[str, str] = {}
        self._disputed: set[str] = set()  # files give them different meanings
        for macros in by_file.values():
            for name, text in macros.items():
                if self._definitions.setdefault(name, text).split() != text.split():
                    self._disputed.add(name)
        self._steps: dict[str, list[Step]] = {}
        self._names: dict[str, str] = {}
        self._expansions = 0

    def __contains__(self, name: str) -> bool:
        return name in self._definitions

    def namespace_name(self, written: str) -> str:
        """A name with its macros expanded, as long as that gives a name."""
        if " " not in written and self._definitions.keys().isdisjoint(written.split("::")):
            return written
        if written not in self._names:
            expanded = _bare_name(self._expand(written))
            is_name = _PLAIN_NAME.fullmatch(expanded)
            self._names[written] = expanded if is_name else _bare_name(written)
        return self._names[written]

    def meaning(self, file: int, word: str) -> str:
        """The class or namespace that a macro stands for in a file, without template arguments."""
        is_agreed = word not in self._disputed
        text = self._by_file[file].get(word) or (self._definitions[word] if is_agreed else word)
        name = self.namespace_name(_bare_name(text.partition("<")[0]))
        return name if _PLAIN_NAME.fullmatch(name) else word

    def steps(self, call: str) -> list[Step]:
        if call not in self._steps:
            self._steps[call] = self._read_steps(self._expand(call))
        return self._steps[call]

    def _expand(self, text: str, active: frozenset[str] = frozenset()) -> str:
        self._expansions = self._expansions + 1 if active else 0

        def expansion(call: re.Match[str]) -> str:
            name = call["name"]
            definition = _DEFINITION.match(self._definitions.get(name, ""))
            if (
                not definition
                or not definition[0]
                or name in active
                or len(active) > _MAX_DEPTH
                or self._expansions > _MAX_EXPANSIONS
            ):
                return call[0]
            parameters = (definition["parameters"] or "").replace(",", " ").split()
            arguments = dict(zip(parameters, (call["arguments"] or "").split(","), strict=False))
            body = re.sub(r"\w+", lambda word: arguments.get(word[0], word[0]), definition["body"])
            return self._expand(body.replace("\\\n", " "), active | {name})

        return _CALL.sub(expansion, text) if len(text) < 1000 else text

    @staticmethod
    def _read_steps(text: str) -> list[Step]:
        steps: list[Step] = []
        for brace in _BRACE.finditer(text):
            if brace[0] != "}":
                name = _bare_name(brace["name"] or "")
                steps.append(
                    Step(name if _PLAIN_NAME.fullmatch(name) else "", bool(brace["inline"]))
                )
            elif steps and steps[-1].name is not None:
                steps.pop()
            else:
                steps.append(Step(None))
        return steps


def _bare_name(text: str) -> str:
    """The name in `LIB_EXPORT lib` or `[[deprecated]] lib :: v1`, without its attributes."""
    text = re.sub(ATTRIBUTE, " ", text).replace("\\", " ")
    words = re.sub(r"\s*::\s*(?:inline\s+)?", "::", text).split()
    return min(words, key=lambda word: (word.isupper(), bool(_MARK.search(word))), default="")
