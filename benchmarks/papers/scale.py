"""Times the predictors on made-up tables of 20 heavy-tailed metrics, each in a new process."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from faultrank_predictor.methods import predict

METRICS = 20


def run(name: str, rows: int) -> str:
    random = np.random.default_rng(0)
    size = random.lognormal(4, 1.2, rows)
    X = np.empty((rows, METRICS))
    for column in range(METRICS):
        values = size ** random.uniform(0.3, 1.1) * random.lognormal(0, 0.6, rows)
        X[:, column] = values if column % 4 == 0 else values.round()
    wall, cpu = time.perf_counter(), time.process_time()
    predict(name, X, size.round())
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KiB
    return f"{name:<10}{rows:>10,} rows {cpu:6.2f} s CPU {wall:6.2f} s wall {peak:5.0f} MiB"


def main() -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in ("powerlaw", "cla", "clami", "clami+", "consensus"):
            for rows in (100_000, 300_000, 1_000_000):
                print(pool.submit(run, name, rows).result())


if __name__ == "__main__":
    main()
