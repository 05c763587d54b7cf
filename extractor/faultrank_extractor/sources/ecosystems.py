"""What the languages that lizard reads call their tests, dependencies and build output."""

import re

from faultrank_extractor.sources.conventions import (
    Conventions,
    Kind,
    Reason,
    kind_by_name,
    name_kinds,
)

_FOLDERS = name_kinds(
    TEST=r"""__(mocks|fixtures|snapshots)__ | specs? | e2e | cypress | testthat | t
        | .+\.(\w*tests?|specs) | (?-i:\w+Tests | [a-z]\w*Test | testFixtures)""",
    BENCHMARK=r".+\.benchmarks? | jmh",
    VENDORED=r"bower_components | jspm_packages | \.yarn | Pods | Carthage | Godeps",
    GENERATED=r"""dist | \.(next|nuxt|svelte-kit|dart_tool|build) | _build | generated-sources""",
)
_BUILD_OUTPUT = re.compile(r"(^|/)(obj/(Debug|Release)|target/(debug|release))/|^(build|out)/")
_FILES = name_kinds(
    TEST=r""".+[._](test|spec|cy|e2e)(-d)?\.\w+ | tests?\.(rs|js|ts) | .+_SUITE\.erl
        | (?-i:\w+Tests?\.(java|cs|kt|scala|groovy|swift|php|fs|m) | \w+[a-z]IT\.java
        | \w+Spec\.(scala|groovy)) | .+\.t\.sol""",
    EXAMPLE=r".+\.stories\.\w+",
    BENCHMARK=r".+\.bench\.\w+",
    VENDORED=r"(jquery|bootstrap|modernizr|mootools)([-.][\d.]+)?\.js | \.pnp\..+",
    GENERATED=r""".+[-.](min|bundle)\.[cm]?js | .+\.d\.[cm]?ts | .+\.(designer|g|g\.i)\.cs
        | .+\.(g|freezed)\.dart | .+_pb\.\w+ | .+[._]gen\.(go|ts) | zz_generated.+""",
)
# Below this, folders spell a package's name, such as com/example/demo, and say nothing of kind.
_PACKAGE_FOLDERS = re.compile(r"(?<![^/])(src/\w*[mM]ain/(?:java|kotlin|scala|groovy)/).*")
_REVERSED_DOMAIN = re.compile(r"(?<![^/])(com|org|net)/examples?/")


class Ecosystems:
    """As `Conventions`, with more names. None of them bears on C++ or Python files."""

    def __init__(self, paths: list[str]) -> None:
        self._common = Conventions(map(_without_package, paths))

    def reason(self, path: str) -> Reason | None:
        common = self._common.reason(_without_package(path))
        if common or _PACKAGE_FOLDERS.search(path):  # where even LoadTest.java is product code
            return common
        *folders, name = path.split("/")
        for depth, folder in enumerate(folders, start=1):
            if kind := kind_by_name(_FOLDERS, folder):
                return Reason(kind, f"the name of {'/'.join(folders[:depth])}/")
        if _BUILD_OUTPUT.search(path):
            return Reason(Kind.GENERATED, "it lies in a build's output")
        return Reason(kind, "the file's name") if (kind := kind_by_name(_FILES, name)) else None


def _without_package(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return _REVERSED_DOMAIN.sub("", _PACKAGE_FOLDERS.sub(r"\1", folder + slash)) + name
