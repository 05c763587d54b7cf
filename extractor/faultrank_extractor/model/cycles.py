"""Find the nodes of a directed graph that can reach themselves."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from faultrank_extractor.model.arrays import Ints, ints

_TRIMS = 3


def on_cycles(sources: Ints, targets: Ints, nodes: int) -> Ints:
    """By Kosaraju's two searches, once array operations have trimmed most edges away."""
    for _ in range(_TRIMS):
        leaving, entering = (np.bincount(ends, minlength=nodes) for ends in (sources, targets))
        kept = (entering[sources] > 0) & (leaving[targets] > 0)
        sources, targets = sources[kept], targets[kept]
    forward, backward = defaultdict(list), defaultdict(list)
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        forward[source].append(target)
        backward[target].append(source)

    seen: set[int] = set()
    order = [node for start in list(forward) for node in _finished(start, forward, seen)]
    seen.clear()
    found = []
    for start in reversed(order):
        component = list(_finished(start, backward, seen))
        if len(component) > 1 or start in backward[start]:
            found += component
    return ints(found)


def _finished(start: int, edges: dict[int, list[int]], seen: set[int]) -> Iterator[int]:
    """The unseen nodes that `start` leads to, each after those that it leads to."""
    path = [] if start in seen else [(start, iter(edges[start]))]
    seen.add(start)
    while path:
        following = next((node for node in path[-1][1] if node not in seen), None)
        if following is None:
            yield path.pop()[0]
        else:
            seen.add(following)
            path.append((following, iter(edges[following])))
