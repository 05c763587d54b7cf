"""Each Python file's line counts according to radon."""

import io
import tokenize
from importlib.util import decode_source

import radon
from radon.raw import analyze

from benchmarks.agreement.oracle import Findings, Key, Rows, Subject, Values


def ask_radon(subject: Subject) -> Findings | None:
    paths = subject.paths("python")
    if not paths:
        return None
    rows: Rows = []
    for path in paths:
        if values := _count((subject.root / path).read_bytes()):
            rows.append((Key("file", path, 1, path), values))
    counted = {key.path for key, _ in rows}
    notes = [
        f"{len(paths) - len(counted):,} of {len(paths):,} files could not be tokenized.",
        "Comment lines inside a statement, which are code to radon, are counted as comments.",
    ]
    return Findings(f"radon {radon.__version__}", rows, lambda key: key.path in counted, notes)


def _count(source: bytes) -> Values | None:
    try:
        # radon starts a new line at a form feed, which Python does not.
        text = decode_source(source).replace("\f", " ")
        raw, inner_comments = analyze(text), _count_comment_lines_in_statements(text)
    except (SyntaxError, tokenize.TokenError):
        return None
    return {
        "loc": raw.loc,
        "sloc": raw.sloc - inner_comments,
        "comment_lines": raw.single_comments + raw.multi + inner_comments,
        "blank_lines": raw.blank,
    }


def _count_comment_lines_in_statements(text: str) -> int:
    depth = count = 0
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.OP:
            depth += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        elif token.type == tokenize.COMMENT and depth:
            count += not token.line[: token.start[1]].strip()
    return count
