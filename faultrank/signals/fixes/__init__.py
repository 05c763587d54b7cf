"""Which commits are bug fixes, and why."""

from faultrank.signals.fixes.reasons import fix_reasons

__all__ = ["fix_reasons"]
