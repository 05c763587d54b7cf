import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from faultrank_extractor.running.pool import Pool
from faultrank_extractor.running.workers import Workers
from support import FAULTRANK, python_class, wait_for, write_files

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="finds workers in /proc")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A folder with enough source to be worth workers of either kind."""
    files = {f"m{n}.py": python_class(f"C{n}", 30 + n % 9, 30) for n in range(200)}
    return write_files(tmp_path_factory.mktemp("large"), files)


def command(folder, jobs):
    return [*FAULTRANK, "metrics", folder, "--no-cache", "--format=csv", f"--jobs={jobs}"]


@pytest.fixture(scope="module")
def expected(large):
    return subprocess.check_output(command(large, jobs=1))


def status(process_id):
    try:
        return Path(f"/proc/{process_id}/status").read_text()
    except OSError:
        return ""


def ignores_ctrl_c(process_id):
    ignored = re.search(r"SigIgn:\s*(\w+)", status(process_id))
    return ignored and int(ignored[1], 16) >> (signal.SIGINT - 1) & 1


def start_with_workers(folder):
    """The running command and its two workers, once each is set to ignore Ctrl-C."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(
        command(folder, jobs=2),
        **pipes,
        start_new_session=True,
        # A shell's background job, which this test run may be, hands down an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def workers():
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        ready = [int(child) for child in children if ignores_ctrl_c(child)]
        return len(ready) == 2 and ready

    return process, wait_for(workers)


def are_gone(workers):
    return all(not (text := status(worker)) or "zombie" in text for worker in workers)


def test_job_count_does_not_change_the_bytes(large, expected):
    assert subprocess.check_output(command(large, jobs=3)) == expected


@needs_proc
@pytest.mark.parametrize("delay", [0, 0.1])
def test_dead_worker_does_not_change_the_result(large, expected, delay):
    process, workers = start_with_workers(large)
    time.sleep(delay)
    os.kill(workers[0], signal.SIGKILL)
    assert process.communicate(timeout=60) == (expected, b"Read 200 files.\n")
    assert are_gone(workers)


@needs_proc
def test_ctrl_c_gives_one_line_and_leaves_no_worker(large):
    process, workers = start_with_workers(large)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == (b"", b"faultrank: interrupted\n")
    assert process.returncode == 130
    assert are_gone(workers)


@needs_proc
def test_workers_follow_a_killed_parent(large):
    process, workers = start_with_workers(large)
    process.kill()
    process.communicate(timeout=60)
    assert wait_for(lambda: are_gone(workers))


def test_unguarded_script_with_threads_gets_spawned_workers(large, tmp_path):
    script = f"""
import sys, threading, faultrank
print("start", flush=True)
threading.Thread(target=threading.Event().wait, daemon=True).start()
rows = faultrank.metrics({str(large)!r}, jobs=2)
print(len(rows), "loky" in sys.modules)
print("faultrank_extractor.tokens.front_end" in sys.modules)
"""
    write_files(tmp_path, {"script.py": script})
    output = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    assert output == "start\n200 True\nFalse\n"


def test_notebook_like_host_gets_the_result_and_keeps_no_worker(large):
    """As in a kernel: no main file, an event loop, a replaced stdout, and calls from threads."""
    script = f"""
import asyncio, contextlib, io, multiprocessing, faultrank
async def cell():
    calls = [asyncio.to_thread(faultrank.metrics, {str(large)!r}, jobs=2) for _ in range(2)]
    return await asyncio.gather(*calls)
with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    first, second = asyncio.run(cell())
print(len(first), first.equals(second), multiprocessing.active_children())
"""
    run = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("200 True []\n", "")


def test_unguarded_script_under_spawn_runs_once(large, tmp_path):
    script = f"""
import multiprocessing, sys, faultrank
from faultrank_extractor.running import pool
multiprocessing.set_start_method("spawn")
pool._can_fork = lambda: False  # as on macOS and Windows
rows = faultrank.metrics({str(large)!r}, jobs=2)
print(len(rows), "faultrank_extractor.tokens.front_end" in sys.modules)
"""
    write_files(tmp_path, {"script.py": script})
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("200 False\n", "")


def test_spawned_workers_import_nothing_from_the_working_folder(large, tmp_path):
    script = f"""
import os, sys, threading, faultrank
threading.Thread(target=threading.Event().wait, daemon=True).start()
rows = faultrank.metrics({str(large)!r}, jobs=2)
print(len(rows), "faultrank_extractor.tokens.front_end" in sys.modules)
print(os.environ.get("PYTHONSAFEPATH"))
"""
    namesake = "open('imported', 'w').close()"
    write_files(tmp_path, {"script.py": script, "project/multiprocessing.py": namesake})
    project = tmp_path / "project"
    run = subprocess.run([sys.executable, "../script.py"], cwd=project, capture_output=True)
    assert not (project / "imported").exists()
    assert (run.stdout, run.stderr) == (b"200 False\nNone\n", b"")


def test_worker_that_dies_in_mid_reply_does_not_hang_the_run():
    script = """
import os, struct
from multiprocessing.connection import Connection
from faultrank_extractor.running.pool import Pool

def die_halfway(pipe, reply):
    os.write(pipe.fileno(), struct.pack("!i", 1000) + b"half")
    os._exit(1)

def double(n, parent):
    if n == 5 and os.getpid() != parent:
        Connection._send_bytes = die_halfway
    return 2 * n

with Pool(2) as pool:
    print(sum(result for _, result in pool.run(double, ((n, (n, os.getpid())) for n in range(20)))))
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"380\n"


def test_error_in_a_worker_reaches_the_caller():
    with Workers(1, fork=False) as workers, pytest.raises(ValueError, match="In a worker"):
        workers.submit(int, "not a number").result()


def test_small_job_stays_in_this_process():
    with Pool(jobs=4) as pool:
        assert list(pool.run(os.getpid, [("only", ())])) == [("only", os.getpid())]


def test_any_executor_will_do_and_tasks_are_drawn_as_there_is_room():
    tasks = ((n, (-n,)) for n in range(100))
    with ThreadPoolExecutor(2) as executor, Pool(2, executor) as pool:
        results = pool.run(abs, tasks)
        first = next(results)
        assert next(tasks)[0] == 6
        assert dict([first, *results]) == {n: n for n in range(100) if n != 6}
