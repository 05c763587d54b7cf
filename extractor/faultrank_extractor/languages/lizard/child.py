"""The process that runs lizard: a request on standard input, a line of JSON out for each file.

lizard patches its classes as it runs and can hang in a regular expression, so it is kept apart.
"""

import faulthandler
import re
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import lizard
import msgspec
from lizard_ext.halstead_classifier import get_classifier

from faultrank_extractor.languages.lizard.records import Body, FileReport, Marker, Request
from faultrank_extractor.model.facts import IGNORE_MARKER

_KNOWN_TO_LIZARD_AS = {"cts": "ts", "mts": "ts"}
# In a comment, these make lizard drop a function or the rest of the file, without a word.
_DIRECTIVES = re.compile(r"#lizard forgive|GENERATED CODE|DO NOT EDIT")
_CLOSERS = frozenset(")]}")  # a pair is one operator
_MARKER = re.compile(IGNORE_MARKER)


class _Listener:
    """Two stages for lizard's pipeline of tokens, which take notes and pass each token on."""

    def __init__(self) -> None:
        self.banner: list[str] = []
        self.markers: list[Marker] = []
        self._above_code: list[Marker] = []
        self._line_has_code = False
        self.tokens: defaultdict[Any, list[str]] = defaultdict(list)  # by lizard's function
        self.reader: Any = None  # set once the last token has passed

    def hear_comments(self, tokens: Iterator[str], reader: Any) -> Iterator[str]:
        is_opening = True
        for token in tokens:
            is_comment = reader.get_comment_from_token(token) is not None
            if self._above_code or "faultrank" in token:
                self._hear_markers(token, is_comment)
            if not is_comment:
                self._line_has_code = token != "\n" and (self._line_has_code or not token.isspace())
            if is_opening and is_comment:
                self.banner.append(token)
            elif is_opening:
                is_opening = token.isspace() or token == "<?php"
            yield _DIRECTIVES.sub("", token) if is_comment else token

    def _hear_markers(self, token: str, is_comment: bool) -> None:
        for marker in self._above_code:
            marker.is_above_decorator = token.startswith("@")
            marker.lines_to_code += token.count("\n") * (is_comment or token.isspace())
        if not (is_comment or token.isspace()):
            self._above_code = []
        for found in _MARKER.finditer(token):
            self.markers.append(marker := Marker(is_comment))
            if is_comment and not self._line_has_code:
                marker.lines_to_code = token.count("\n", found.start())
                self._above_code.append(marker)

    def hear_code(self, tokens: Iterator[str], reader: Any) -> Iterator[str]:
        context, heard = reader.context, self.tokens
        for token in tokens:
            heard[context.current_function].append(token)
            yield token
        self.reader = reader


def report_on(extension: str, text: str) -> FileReport:
    listener = _Listener()
    preprocess, *stages = lizard.get_extensions(["nd"])
    analyser = lizard.FileAnalyzer(
        [preprocess, listener.hear_comments, *stages, listener.hear_code]
    )
    try:
        found = analyser.analyze_source_code(
            f"file.{_KNOWN_TO_LIZARD_AS.get(extension, extension)}", text
        )
    except Exception as error:
        return FileReport(problem=f"lizard failed on it ({type(error).__name__}: {error})")
    if listener.reader is None:  # lizard swallows a RecursionError
        return FileReport(problem="lizard gave up before its end")

    reader, heard = listener.reader, listener.tokens
    top = reader.context.global_pseudo_function
    top.nloc = found.nloc
    functions = [f for f in dict.fromkeys(found.function_list) if f is not top]
    bodies = [_body(function, heard.pop(function, []), reader) for function in functions]
    # What is left includes declarations that lizard at first took for functions.
    rest = [token for tokens in heard.values() for token in tokens]
    return FileReport(
        [_body(top, rest, reader), *bodies],
        "\n".join(listener.banner),
        listener.markers,
        _unfinished(reader.context, functions),
    )


def _body(function: Any, tokens: list[str], reader: Any) -> Body:
    classifier = get_classifier(reader)
    kinds: defaultdict[str | None, dict[str, int]] = defaultdict(dict)
    for token, times in Counter(tokens).items():
        if token not in _CLOSERS:
            # lizard would take the variables of PHP, Perl and Ruby for operators.
            kinds[classifier.classify(token.lstrip("$@") or token)][token] = times
    return Body(
        function.name,
        function.long_name,
        ",".join(function.full_parameters),
        function.parameter_count,
        function.start_line,
        function.end_line,
        function.nloc,
        function.cyclomatic_complexity,
        function.max_nesting_depth,
        kinds[classifier.OPERATOR],
        kinds[classifier.OPERAND],
    )


def _unfinished(context: Any, functions: list[Any]) -> str:
    """lizard leaves out a function whose end it never finds."""
    stacked = context.stacked_functions
    # Without a stack, the current function may be a mere declaration.
    still_open = [*stacked, context.current_function] if stacked else [context.last_function]
    for function in still_open:
        if function not in (None, context.global_pseudo_function, *functions):
            return f"lizard found no end to the function at line {function.start_line}"
    return ""


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    request = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Request)
    encode = msgspec.json.Encoder(enc_hook=str).encode  # some tokens are subclasses of `str`
    for text, seconds in zip(request.texts, request.seconds, strict=True):
        faulthandler.dump_traceback_later(seconds, exit=True)
        sys.stdout.buffer.write(encode(report_on(request.extension, text)) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _main()
