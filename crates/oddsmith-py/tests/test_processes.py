"""Signals, threads and forks. Each test has its own process, so that a hang ends in a failure."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")

# Each takes far longer than the signal does to come.
LONG_JOBS = [
    'oddsmith.race(finish=30_000, roll="d6", squares={29_000: "to 1"}).within(60_000, exact=True)',
    'oddsmith.race(finish=100_000, roll="d6", squares={range(9, 99_999, 3): "-2"}).worth(exact=False)',
    "oddsmith.pegs(rows=15_000, right=0.3).slots(exact=True)",
    "oddsmith.explore(0, lambda n: {n + 1: 1, n + 2: 1}).within(10**6, target=10**6, exact=True)",
]


def output_of(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True, timeout=120)


@pytest.mark.parametrize("job", LONG_JOBS)
def test_another_thread_runs_and_its_ctrl_c_stops_the_work(job):
    program = f"""
import oddsmith, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    {job}
except KeyboardInterrupt:
    print(oddsmith.race("hi-ho-cherry-o").mean())
"""
    assert output_of(program) == "494813746/31313403\n"


def test_a_fork_can_solve_after_its_parent_has_used_threads():
    program = """
import multiprocessing, oddsmith
board = oddsmith.pegs(rows=1500)
slots = board.slots(exact=True)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(board.slots, kwds={"exact": True}).get(timeout=60) == slots)
"""
    assert output_of(program) == "True\n"


def test_ctrl_c_ends_the_command(tmp_path):
    os.mkfifo(pipe := tmp_path / "input")
    command = [sys.executable, "-m", "oddsmith", "judge", "poj1644", pipe]
    # Opening the pipe waits for the command to open it too. A background job inherits an ignored SIGINT.
    with (
        subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process,
        pipe.open("w"),
    ):
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == -signal.SIGINT
