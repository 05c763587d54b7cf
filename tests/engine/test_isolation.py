"""A file's facts depend on its bytes alone, however broken it or its neighbours are."""

import random

import pytest

from faultrank_extractor.languages.catalogue import language_of
from faultrank_extractor.metrics.registry import LEVELS, columns
from faultrank_extractor.model.facts import decode
from faultrank_extractor.model.units import SourceFile
from faultrank_extractor.project.rows import Project
from support.engine import FIXTURES, read_batch, sources_in

SOURCES = sources_in(FIXTURES)
LANGUAGES = ("cpp", "python")
DEBRIS = [
    *(bytes([byte]) for byte in b"\"'()[]{}<>\\#:;,=@.\n\t\0\xff"),
    *(b'"""', b'f"{', b'R"(', b"/*", b"*/", b"::", b"\n#if 0\n", b"\n#else\n", b"\n#endif\n"),
    *(b" class ", b" def ", b" operator ", b" template<", b" typedef ", b"\nimport "),
]


def sources_of(language):
    return [source for path, source in SOURCES.items() if language_of(path) == language]


def mangle(source, chance):
    for _ in range(chance.randint(1, 3)):
        start, stop = sorted(chance.randint(0, len(source)) for _ in range(2))
        source = chance.choice(
            [
                source[:start],
                source[start:],
                source[:start] + source[stop:],
                source[:stop] + source[start:],
                source[:start] + chance.choice(DEBRIS) + source[start:],
            ]
        )
    return source


def mixed_batch(language, seed):
    chance = random.Random(seed)
    whole = chance.choices(sources_of(language), k=12)
    batch = [*whole[:4], b"", *(mangle(source, chance) for source in whole[4:])]
    chance.shuffle(batch)
    return batch


@pytest.mark.parametrize("language", LANGUAGES)
def test_facts_are_the_same_anywhere_in_any_batch(language):
    sources = sources_of(language)
    alone = {source: read_batch(language, [source])[0] for source in sources}
    chance = random.Random(0)
    for _ in range(10):
        batch = chance.sample(sources, chance.randint(2, len(sources)))
        assert read_batch(language, batch) == [alone[source] for source in batch]


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("language", LANGUAGES)
def test_mangled_files_do_not_touch_their_neighbours(language, seed):
    batch = mixed_batch(language, seed)
    assert read_batch(language, batch) == [read_batch(language, [s])[0] for s in batch]


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("language", LANGUAGES)
def test_mangled_files_are_measured_or_named(language, seed):
    found = list(map(decode, read_batch(language, mixed_batch(language, seed))))
    assert all(facts.counts or facts.problem for facts in found)
    project = Project([SourceFile(f"m{n}.x", language, facts) for n, facts in enumerate(found)])
    for level in LEVELS:
        table = project.table(level)
        assert all((table[metric] >= 0).all() for metric in columns(level))


def test_a_loop_target_is_found_in_the_first_statement_of_a_batch():
    first, second = read_batch("python", [b"class A:\n for x in y: pass"] * 2)
    assert first == second
