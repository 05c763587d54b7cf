"""Facts are cached by ENGINE_VERSION, so they may change only together with it."""

import json

from faultrank_extractor.facts import ENGINE_VERSION
from support.engine import FACT_DIGESTS, fact_digests


def test_facts_change_only_with_the_engine_version():
    recorded, found = json.loads(FACT_DIGESTS.read_text()), fact_digests()
    assert recorded["engine_version"] == ENGINE_VERSION, "run scripts/record-facts"
    assert recorded["digests"].keys() == found.keys(), "run scripts/record-facts"
    changed = [source for source, digest in found.items() if recorded["digests"][source] != digest]
    assert not changed, "raise ENGINE_VERSION, then run scripts/record-facts"
