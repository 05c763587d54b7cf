"""Where a name leaves doubt about whose code it is, what the code and its history say.

Few projects have such names, and of those only a few files are opened. Nothing here looks past the
snapshot's own revision.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from posixpath import basename, dirname, splitext

from faultrank_extractor.git.trees import Entry
from faultrank_extractor.sources.conventions import Kind, Reason, Reasons
from faultrank_extractor.sources.inquiry import Inquiry, is_python, sample
from faultrank_extractor.sources.snapshots import Snapshot

# These hold other people's libraries, or else the project's own dealings with the outside.
_OUTSIDE = re.compile(r"(?<![^/])(vendors?|extern|externals?|extlibs|deps|dependencies)/", re.I)
_MAY_BE_THE_SUBJECT = re.compile(r"samples|demos?|tutorials?", re.I)
_NEVER_OWN = re.compile(r".*tests?|_.*|.*party|vendored|.*-packages", re.I)
_MAY_BE_TESTS = {"t", "spec", "specs", "e2e", "qa", "regress", "regression", "acceptance"}
_APP_MODULES = {"apps.py", "models.py", "views.py", "admin.py", "urls.py", "routes.py"}
_MOST_LONE_FILES = 30

# Patterns for content are compiled on first use, which most runs never reach.
_VERSION = r"(?m)^__version__ *= *[\"']\d"
_MAIN = r"\b(w?main|w?WinMain|\w+_MAIN|setup) *\("
_TEST_FRAMEWORK = r"""(?mx) ^class\ \w+\([\w., ]*TestCase\b
    | ^\ *(TEST(_[FP]|_CASE)?|BOOST_AUTO_TEST_CASE|QTEST_\w*MAIN)\ *\("""
_TEST_ENTRY = r"(?m)^ *(async )?def test|^int\s+main\b"
_ANY_TESTING = r"(?m)\bassert|TestCase|^ *(from|import) .*\b(\w*test(s|ing)?|mock)\b"


class Evidence:
    """What overrules the verdict `by_name` on each of the `sources`, which are C++ and Python."""

    def __init__(self, snapshot: Snapshot, sources: Mapping[str, Entry], by_name: Reasons) -> None:
        self.own: dict[str, str] = {}  # folders and files that are the product's, and why
        self.foreign: dict[str, Reason] = {}  # files that are not
        self._sources, self._by_name = sources, by_name
        self._files_in: defaultdict[str, list[str]] = defaultdict(list)
        for path in sources:
            self._files_in[path.rpartition("/")[0]].append(path)
        outside = {f: found.end() for f in self._files_in if (found := _OUTSIDE.search(f + "/"))}
        product = [
            path
            for folder, paths in self._files_in.items()
            if folder not in outside
            for path in paths
            if not by_name[path]
        ]
        self._ask = Inquiry(snapshot, sources, product)
        for folder, paths in self._files_in.items():
            reason = by_name[paths[0]]
            if reason and folder == reason.folder != "" and (why := self._why_own(folder, paths)):
                self.own[folder] = why
        self._find_libraries(outside)
        self._find_tests(product)
        self._find_misnamed_modules()

    def _why_own(self, folder: str, paths: list[str]) -> str:
        """Of a folder that its name leaves out, by the files directly in it."""
        parent, _, name = folder.rpartition("/")
        if _NEVER_OWN.fullmatch(name):
            return ""
        app_modules = _APP_MODULES.intersection(map(basename, paths))
        in_python = all(map(is_python, paths))
        if _OUTSIDE.fullmatch(name + "/"):
            if "apps.py" in app_modules or len(app_modules) > 1:
                return f"{folder}/ is laid out as a web app"
            return self._why_not_copied(folder, sample(paths)) if parent or in_python else ""
        is_subject = bool(_MAY_BE_THE_SUBJECT.fullmatch(name))
        if in_python:
            is_part = name == "examples" and f"{parent}/__init__.py" in self._sources
            is_doubtful = app_modules or is_subject or is_part
            user = self._ask.user_of(folder, in_python=True) if is_doubtful else None
            return f"{user} uses {folder}/" if user else ""
        is_among_sources = not {"src", "source", "include"}.isdisjoint(parent.lower().split("/"))
        if is_subject and is_among_sources:
            has_program = any(re.search(_MAIN, text) for _, text in self._ask.read(paths))
            return "" if has_program else f"{folder}/ is among the sources, and holds no program"
        return ""

    def _why_not_copied(self, folder: str, paths: list[str]) -> str:
        if dirname(self._ask.licence_in(folder) or "") == folder or self._mark_of_others(paths):
            return ""
        if user := self._ask.user_of_product(paths, folder):
            return f"{user} uses the project's own code"
        user = self._ask.user_of(folder, in_python=is_python(paths[0]))
        is_own = user and self._ask.is_changed_here(folder)
        return f"{user} uses {folder}/, and the project changes it" if is_own else ""

    def _find_libraries(self, outside: dict[str, int]) -> None:
        """Each folder or file directly in such as `src/external` is judged by itself."""
        libraries = defaultdict(list)
        for folder, end in outside.items():
            for path in self._files_in[folder]:
                if not (reason := self._by_name[path]) or reason.folder in self.own:
                    libraries[path[:end] + path[end:].partition("/")[0]].append(path)
        unlicensed = (paths for name, paths in libraries.items() if not self._ask.licence_in(name))
        list(self._ask.read([path for paths in unlicensed for path in sample(paths)]))  # in one go
        for library, paths in libraries.items():
            if why := self._why_copied(library, paths):
                self.foreign |= dict.fromkeys(paths, Reason(Kind.VENDORED, why))

    def _why_copied(self, library: str, paths: list[str]) -> str:
        if licence := self._ask.licence_in(library):
            return f"it came with {licence}"
        some = sample(paths)
        mark = self._mark_of_others(some)
        # Unlike a Python package, a folder of C++ that includes nothing around it is seldom own.
        is_cpp_folder = library not in self._sources and not any(map(is_python, some))
        may_stand_apart = is_cpp_folder and not self._ask.holders(some)
        if not (mark or may_stand_apart) or self._ask.user_of_product(some, dirname(library)):
            return ""
        if mark or self._ask.is_changed_here(library):
            return mark
        return f"{library}/ includes none of the project's code, and is seldom changed"

    def _mark_of_others(self, paths: list[str]) -> str:
        for path, holders in self._ask.holders(paths).items():
            if holders.isdisjoint(self._ask.own_holders):
                return f"{path} bears someone else's copyright"
        versioned = (path for path, text in self._ask.read(paths) if re.search(_VERSION, text))
        return next((f"{path} has a version number of its own" for path in versioned), "")

    def _find_tests(self, product: list[str]) -> None:
        """`test.py` is as often the product's, and `spec/` may be a specification's."""
        plain = [path for path in product if "test." in path and basename(path).startswith("test.")]
        for path, text in self._ask.read(plain):
            has_assertions = "assert" in text and re.search(_TEST_ENTRY, text)
            if has_assertions or re.search(_TEST_FRAMEWORK, text):
                self.foreign[path] = Reason(Kind.TEST, "it holds test cases")
        for top in _MAY_BE_TESTS & {folder.partition("/")[0] for folder in self._files_in}:
            paths = [path for path in self._sources if path.startswith(top + "/")]
            if 2 * sum(map(self._is_named_test, paths)) > len(paths):
                self.foreign |= dict.fromkeys(paths, Reason(Kind.TEST, f"{top}/ is mostly tests"))

    def _find_misnamed_modules(self) -> None:
        """A package's one `tests.py` or `ab_test.py` may be about its subject."""
        lone = []
        for folder, paths in self._files_in.items():
            package = f"{folder}/__init__.py"
            if package in self._sources and not self._by_name[package]:
                named = [path for path in paths if self._is_named_test(path)]
                lone += named if len(named) == 1 and not named[0].endswith("conftest.py") else []
        for path, text in self._ask.read(list(filter(is_python, lone))[:_MOST_LONE_FILES]):
            is_plain = ("def " in text or "class " in text) and not re.search(_ANY_TESTING, text)
            if is_plain and (user := self._ask.user_of(splitext(path)[0], in_python=True)):
                self.own[path] = f"it holds no test cases, and {user} uses it"

    def _is_named_test(self, path: str) -> bool:
        reason = self._by_name[path]
        return reason is not None and reason.kind is Kind.TEST
