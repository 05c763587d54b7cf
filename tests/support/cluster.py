"""A real Dask scheduler and its workers, as processes on the loopback interface."""

import json
import os
import subprocess
import sys

import pytest

from support import wait_for

distributed = pytest.importorskip("distributed", reason="needs the [cluster] extra")


class LocalCluster:
    def __init__(self, folder):
        self._folder = folder
        self._processes = []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port=0", f"--scheduler-file={file}")
        wait_for(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.option = f"--scheduler={self.address}"
        self.client = distributed.Client(self.address, set_as_default=False)

    def add_workers(self, count, **variables):
        """The new workers' processes, by address."""
        options = (self.address, "--nthreads=1", "--no-nanny", f"--local-directory={self._folder}")
        wanted = len(self.client.nthreads()) + count
        started = [self._start("worker", *options, **variables) for _ in range(count)]
        self.client.wait_for_workers(wanted, timeout=120)
        addresses = {pid: address for address, pid in self.client.run(os.getpid).items()}
        return {addresses[process.pid]: process for process in started}

    def tasks_run(self):
        """How many tasks each worker has finished."""
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)

    def close(self):
        self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, role, *options, **variables):
        local = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", role, *options, *local],
            cwd=self._folder,
            env=os.environ | variables,
            stderr=subprocess.DEVNULL,
        )
        self._processes.append(process)
        return process
