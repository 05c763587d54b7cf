"""Source with a chosen number of flat branches, and projects large enough to have limits."""

from support import python_class


def branches(count, word="value", indent=4, start=0):
    """Python statements whose words are `word`'s own."""
    lines = [f"if {word}_{n}():\n    {word}_{n}_done()" for n in range(start, start + count)]
    return "".join(" " * indent + line + "\n" for text in lines for line in text.splitlines())


def function(name, size, word=None, head=""):
    return f"def {name}(value):{head}\n{branches(size, word or name)}    return value\n"


def method(name, size, word=None):
    return f"    def {name}(self):\n{branches(size, word or name, 8)}        return self\n"


def cpp_function(name, size, word=None):
    word = word or name.rpartition(":")[2]
    body = "".join(f"  if ({word}_{n}()) {word}_{n}_done();\n" for n in range(size))
    return f"int {name}(int value) {{\n{body}  return value;\n}}\n"


LEGACY_FUNCTION = function("tangle", 60)
LEGACY_CLASS = "class Hub:\n" + "".join(method(f"route{n}", 10) for n in range(12))


def python_project():
    """Simple enough for the floors to be the limits, but for one function and one class."""
    files = {f"app/part{n}.py": python_class(f"Part{n}", 4, 1) for n in range(30)}
    return files | {"app/tangle.py": LEGACY_FUNCTION, "app/hub.py": LEGACY_CLASS}


def cpp_class(name, namespace="store", methods=4, size=3):
    declared = "".join(f"  int Step{n}(int value);\n" for n in range(methods))
    defined = "".join(cpp_function(f"{name}::Step{n}", size, f"{name}{n}") for n in range(methods))
    stem = f"{namespace}/{name.lower()}"
    return {
        f"include/{stem}.h": f"namespace {namespace} {{\nclass {name} {{\n{declared}}};\n}}\n",
        f"src/{stem}.cc": f'#include "{stem}.h"\nusing namespace {namespace};\n{defined}',
    }


def cpp_project():
    files = cpp_class("Builder", size=9)
    for n in range(30):
        files |= cpp_class(f"Part{n}")
    return files


def cpp_methods(owner, count, size):
    return "".join(cpp_function(f"{owner}::Extra{n}", size) for n in range(count))


def stage(repo, files):
    repo.write(files)
    repo.git("add", "--all")
