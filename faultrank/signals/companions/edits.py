"""What a change does to the names in one file, as far as the file alone can tell."""

import re
from collections import defaultdict
from math import inf
from typing import NamedTuple

import numpy as np

from faultrank.signals.companions.clues import is_header
from faultrank.workspace.change import Versions
from faultrank_extractor import (
    OPERAND,
    ROLE_BITS,
    Count,
    Flags,
    FunctionFacts,
    Project,
    SourceFile,
    are_among,
    name_parts,
    tidy_parameters,
)

_REST = re.compile(r"(?:^|, )\*\*?\w")  # `*args` and `**options`
_BY_NAME_ALONE = re.compile(r"(?:^|, )\*(, .*)")
_PARAMETER = re.compile(r", (\w+)[:=]")


class Name(NamedTuple):
    owner: str  # the class, if it is a method
    own: str
    separator: str

    def __str__(self) -> str:
        return self.separator.join(filter(None, self[:2]))

    @property
    def called_as(self) -> str:
        return self.owner if self.own == "__init__" else self.own


class _Signature(NamedTuple):
    parameters: str
    fewest: int  # arguments
    most: float  # by position
    keywords: frozenset[str] = frozenset()  # that can be given in no other way

    @classmethod
    def of(cls, function: FunctionFacts, language: str) -> "_Signature":
        parameters, count = tidy_parameters(function.parameters), function.parameter_count
        rests = len(_REST.findall(parameters)) if language == "python" else parameters.count("...")
        named = _BY_NAME_ALONE.search(parameters) if language == "python" and not rests else None
        keywords = frozenset(_PARAMETER.findall(named[1]) if named else ())
        most = inf if rests else count - len(keywords)
        return cls(parameters, count - parameters.count("=") - rests, most, keywords)

    def takes_calls_of(self, old: "_Signature") -> bool:
        """By the number of arguments alone."""
        return self.fewest <= old.fewest and old.most <= self.most

    def refuses(self, keyword: str) -> bool:
        return not re.search(rf"(?:^|, )(?:\*\*|{keyword}\b)", self.parameters)


class Contents:
    """One version of a file, which may not exist."""

    def __init__(self, file: SourceFile | None) -> None:
        self.units = units = Project([file] if file else []).units
        language, classes = (file.language, file.facts.classes) if file else ("", [])
        separator = "::" if language == "cpp" else "."
        owners = {one.unit: name_parts(one.name)[-1] for one in classes}
        self.prints = units.counts[Count.FINGERPRINT]
        self.words = self.words_of(np.ones(len(units), np.bool_))
        self.bodies = {(Name("", n, separator), int(self.prints[u])) for u, n in owners.items()}
        self.declared = {
            Name(owners[one.unit], method, separator)
            for one in classes
            for method in (*one.public_methods, *one.other_methods)
        }
        self.signatures: defaultdict[Name, set[_Signature]] = defaultdict(set)
        for function in units.functions:
            if (parent := int(units.parent[function.unit])) not in units.function_at:
                owner = owners.get(parent) or name_parts(function.qualifier)[-1]
                name = Name(owner, function.name, separator)
                self.bodies.add((name, int(self.prints[function.unit])))
                self.signatures[name].add(_Signature.of(function, language))
        self.defined = {name for name, _ in self.bodies}

    def words_of(self, units: Flags) -> set[int]:
        """The symbols of their names and literals."""
        entries = self.units.vocabulary[np.repeat(units, self.units.counts[Count.VOCABULARY])]
        return set((entries[entries & OPERAND > 0] >> ROLE_BITS).tolist())


class Edit:
    """If the two versions are one object, there is no change to go by, and all of it counts."""

    def __init__(self, versions: Versions, is_test: bool) -> None:
        self.is_test = is_test
        self.old, self.new = old, new = Contents(versions.old), Contents(versions.new)
        self.is_whole = is_whole = versions.old is versions.new
        self.edited = new.defined if is_whole else {name for name, _ in old.bodies ^ new.bodies}
        self.dropped = (old.defined | old.declared) - new.defined - new.declared
        is_edited = is_whole | ~are_among(new.prints, old.prints)
        is_edited[:1] = False  # the top level has a little of everything
        self.context = new.words_of(is_edited)
        is_source = (
            versions.new and versions.new.language == "cpp" and not is_header(versions.new.path)
        )
        self.declared_apart = new.defined - new.declared if is_source else set()
        # The functions whose parameters changed, each with whether its calls must change too.
        self.reshaped = {
            name: not all(any(one.takes_calls_of(before) for one in now) for before in was)
            for name, was in old.signatures.items()
            if (now := new.signatures.get(name)) and not was <= now
        }
        # Only the calls that give one of these must change.
        self.lost_keywords = {
            name: {
                keyword
                for before in old.signatures[name]
                for keyword in before.keywords
                if all(one.refuses(keyword) for one in new.signatures[name])
            }
            for name in self.reshaped
        }
