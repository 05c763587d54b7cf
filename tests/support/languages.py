"""Sample source in the languages that lizard reads."""


def java_class(name, branches, comment=""):
    """A class with one method, `run`, whose complexity is `1 + branches`."""
    tests = "".join(f"    if (x > {n}) {{ x -= step{name}({n}); }}\n" for n in range(branches))
    return f"class {name} {{\n  {comment}\n  int run(int x) {{\n{tests}    return x;\n  }}\n}}\n"


def java_project(count=24):
    return {f"src/Job{n}.java": java_class(f"Job{n}", n % 12) for n in range(count)}
