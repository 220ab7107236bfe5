"""Runs programs under a stopwatch."""

import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
COMMAND = ROOT / "target" / "release" / "oddsmith"


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    megabytes: float
    printed: Path | str

    @property
    def output(self) -> str:
        """Read only when wanted, since on Linux a child's peak memory starts at its parent's."""
        return self.printed.read_text() if isinstance(self.printed, Path) else self.printed

    def taking(self, seconds: float) -> "Run":
        """For a program that times itself."""
        return replace(self, wall=seconds, cpu=seconds)


def run(*command: object, stdin: Path = Path(os.devnull), repeats: int = 9, patience: float = 600) -> Run | None:
    """The quickest of some runs, fewer if they are slow. `None` if one fails or outlasts `patience`."""
    runs: list[Run] = []
    printed = WORK / f"{Path(str(command[0])).name}.output"
    while len(runs) < repeats and sum(each.wall for each in runs) < repeats / 2:
        with stdin.open() as source, printed.open("w") as sink, (WORK / "errors").open("w") as errors:
            began = time.perf_counter()
            child = subprocess.Popen([str(word) for word in command], stdin=source, stdout=sink, stderr=errors)
            alarm = threading.Timer(patience, child.kill)
            alarm.start()
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - began
            alarm.cancel()
        if status:
            print((WORK / "errors").read_text(), end="", file=sys.stderr)
            return None
        runs.append(Run(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed))
    return min(runs, key=lambda each: each.wall)


def surely(done: Run | None) -> Run:
    return done or sys.exit("a program failed")


@cache
def native_program() -> str:
    command = ["cargo", "bench", "--quiet", "--bench=native", "--no-run", "--message-format=json"]
    messages = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    built = (json.loads(message) for message in messages)
    return next(str(each["executable"]) for each in built if each.get("target", {}).get("kind") == ["bench"])


def native(*words: object, with_reading: bool = True, patience: float = 600) -> Run | None:
    """A question asked from Rust, without start-up. See `crates/oddsmith-cli/benches/native.rs`."""
    if not (done := run(native_program(), *words, repeats=1, patience=patience)):
        return None
    reading, asking, answer = done.output.split()
    return replace(done.taking(with_reading * float(reading) + float(asking)), printed=answer)


def saved(name: str, make: str) -> Path:
    """A file of what the expression `make` gives. Another process makes it, to keep this one small."""
    with (WORK / name).open("w") as sink:
        script = f"from boards import *; from shapes import *; print({make}, end='')"
        subprocess.run([sys.executable, "-c", script], cwd=ROOT / "bench", stdout=sink, check=True)
    return WORK / name
