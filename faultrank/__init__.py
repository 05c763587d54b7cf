"""Rank the classes most likely to need a bug fix, from a git checkout alone.

The exports are listed in `__init__.pyi`. Each loads on first use, since pandas and scikit-learn
take over a second to import, and the command must be ready for Ctrl-C before it imports anything.
"""


def __getattr__(name):
    from lazy_loader import attach_stub

    load, _, names = attach_stub(__name__, __file__)
    globals()[name] = names if name == "__all__" else load(name)
    return globals()[name]


def __dir__():
    return __getattr__("__all__")
