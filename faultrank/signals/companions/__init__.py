"""The files that belong with a change, or with one file, by history and by the code."""

from faultrank.signals.companions.likelihood import Companion, Companions

__all__ = ["Companion", "Companions"]
