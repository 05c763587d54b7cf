"""The verdict is that of a full recomputation, whatever the cache holds."""

import random

import numpy as np

import faultrank
from support.hook import cpp_class, cpp_methods, stage


def percentile(values, percent):
    return np.percentile(values[values > 0], percent, method="lower")


def tolerated(value):
    return value * 115 // 100


def test_verdicts_along_a_history_with_jumps(store):
    chance = random.Random(6)
    commits, blocked = [store.commit()], 0
    for step in range(12):
        if step % 4 == 3:
            store.git("reset", "--quiet", "--hard", chance.choice(commits))
        before = faultrank.metrics(store.path, cache=False).set_index("name")["cognitive"]
        complexities = faultrank.metrics(store.path, cache=False, level="function")["cognitive"]
        owner = f"Part{chance.randrange(4)}"
        methods = cpp_methods(owner, chance.randint(1, 4), chance.randint(5, 40))
        source = "namespace store {\n" + methods.replace("Extra", f"Extra{step}x") + "}\n"
        namesake = cpp_class(owner, f"other{step}", size=chance.randint(1, 20))
        stage(store, namesake | {f"include/store/more{step}.inl": source})

        verdict = faultrank.check(store.path)
        assert verdict == faultrank.check(store.path, cache=False)
        worst = np.percentile(complexities, 99, method="lower")
        assert verdict.limits["cpp"]["function"] == tolerated(max(22, worst))
        after = faultrank.metrics(store.path, cache=False).set_index("name")["cognitive"]
        for finding in verdict.findings:
            if finding.level == "class":
                blocked += 1
                assert finding.before == before.get(finding.name)
                assert finding.after == after[finding.name]
        commits.append(store.commit())
    assert blocked


def test_class_limit_is_the_percentile_of_the_metrics_table(store):
    for n in range(5):
        store.write(cpp_class(f"Heavy{n}", size=25 + n))
    store.commit()
    weights = faultrank.metrics(store.path)["cognitive"]
    stage(store, cpp_class("Added"))
    assert (
        faultrank.check(store.path).limits["cpp"]["class"]
        == tolerated(percentile(weights, 95))
        > 92
    )
