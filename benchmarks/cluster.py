"""python -m benchmarks.cluster [--repeats N] -- ARGUMENTS OF FAULTRANK...

Times one cold command with local processes, and with as many Dask workers on this machine. The
cores are the same, so the difference is what a cluster costs. The caller's share is what no worker
can take.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from distributed import LocalCluster

from benchmarks.cost import FAULTRANK
from benchmarks.speed.__main__ import cold, medians


@click.command(help=__doc__)
@click.argument("arguments", nargs=-1, required=True)
@click.option("--repeats", default=3, show_default=True)
def main(arguments: tuple[str, ...], repeats: int) -> None:
    workers, variables = len(os.sched_getaffinity(0)), dict(os.environ)
    with (
        TemporaryDirectory() as scratch,
        LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
    ):
        # Dask leaves its workers' settings here, and the one for malloc slows the command.
        for name in os.environ.keys() - variables.keys():
            del os.environ[name]
        command = [*FAULTRANK, *arguments]
        trials = {
            "local": cold(command, Path(scratch)),
            "cluster": cold([*command, f"--scheduler={cluster.scheduler_address}"], Path(scratch)),
        }
        local, remote = medians(trials, repeats).values()
    print(f"{workers} local processes: {local}")
    print(f"{workers} Dask workers: {remote.wall:.2f} s wall, {remote.wall / local.wall:.2f} times")
    print(f"the caller's share: {remote.cpu:.2f} s CPU, {remote.cpu / local.cpu:.0%} of the work")


if __name__ == "__main__":
    main()
