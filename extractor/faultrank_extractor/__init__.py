"""Source in, metric tables out. `__init__.pyi` lists all that faultrank may use.

Each name loads on first use, so that a command pays only for the parts that it needs.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
