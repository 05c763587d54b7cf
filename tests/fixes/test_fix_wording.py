import pytest

from faultrank.signals.fixes.message import judge_message


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("Fix a crash on empty input", 'says "crash"'),
        ("parser: bugfix for nested lists\nAdds a test.", 'says "bugfix"'),
        ("Fix the order of skipped tests", 'says "Fix"'),
        ("Handle EINTR", 'says "Handle"'),
        ("[3.9] io: don't close the stream twice", 'says "don\'t"'),
        ("Wake the reader\nFixes #12", 'says "Fixes #12"'),
        ("Wake the reader\nFixes: 1c0f8b4a22 (io: sleep)", 'says "Fixes: 1c0f8b4a22"'),
        ("Wake the reader\nThe sleep caused a deadlock.", 'says "caused a deadlock"'),
        ("Problem: slow joiners lose messages\nSolution: fix the queue", 'says "Solution: fix"'),
        ("#35: Reference counting is broken", 'says "is broken"'),
        ("fix(changelog)!: add the last entry", 'tagged "fix"'),
        ("MAINT, BUG: allow empty arrays", 'tagged "BUG"'),
        ("[Bugfix] Empty arrays", 'tagged "Bugfix"'),
        ("\N{BUG} Empty arrays", 'tagged "\N{BUG}"'),
        ('Revert "Cache the sizes"', "reverts a change"),
    ],
)
def test_a_fix_and_why(message, reason):
    subject, _, body = message.partition("\n")
    assert judge_message(subject, body).reason == reason


@pytest.mark.parametrize(
    "message",
    [
        "Add a timeout option\nFixes #12",
        "Fix #12: add a timeout option",
        "Add a counter of crashes",
        "Tidy the parser\nA later change will fix the rest.",
        "Tidy the parser\nFixed linter issues.",
        "Use a prefix for fixtures",
        "Call `fix` and path.fix with --fix",
        "Avoid needless copies",
        "feat: report a crash",
        "fix(ci): pin the runner",
        "fix: typo",
        "Fix the build on Windows",
        "Fix flaky test",
        "Fix compiler warnings",
        "Fix the date in a comment",
        'Revert "Revert "Cache the sizes""',
        "",
    ],
)
def test_no_fix(message):
    subject, _, body = message.partition("\n")
    verdict = judge_message(subject, body)
    assert not (verdict and verdict.reason)
