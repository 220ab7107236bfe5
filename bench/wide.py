"""Times every question, picture, what-if and reader on many shapes, at two sizes, and lists what stands out.

    wide.py [WORD...] [--through command,rust,python] [--methods]

Every word must appear in a row's name. `--methods` times each inner method against the automatic choice.
"""

import argparse
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import COMMAND, WORK, Run, native, run, saved, surely
from shapes import SHAPES, Shape

PATIENCE = 30


@dataclass(frozen=True)
class Job:
    """One thing to ask, as each interface spells it. The native benchmark takes `name` and `of`."""

    name: str
    command: str
    python: str
    of: str = ""


def question(name: str, of: str = "") -> Job:
    return Job(name, f"{{kind}} {{file}} --{name.replace('_', '-')} {of}", f"game.{name}({of})", of)


def what_if(setting: str, values: list[str]) -> list[Job]:
    changed = f"game.replace({setting}=value)"
    figure = "mean" if setting == "roll" else "prize_mean"
    compared, swept = f"{setting}={values[0]}", f"{setting}={'|'.join(values)}"
    return [
        Job(
            "compare",
            f"compare {{file}} --set {compared}",
            f"value = {values[0]!r}; oddsmith.compare(game, {changed})",
            compared,
        ),
        Job("sweep", f"sweep {{file}} {swept}", f"[{changed}.{figure}() for value in {values}]", swept),
        Job("simulate", "simulate {file} --games 1000", "game.simulate(1000)", "1000"),
    ]


def wins(players: int) -> Job:
    return Job("wins", f"race {{file}} --wins --players {players}", f"game.wins(players={players})", str(players))


OVERVIEW = [
    Job("summary", "{kind} {file}", "game.summary()"),
    Job("plot", f"{{kind}} {{file}} --plot {WORK}/plot.svg", "game.summary(); game.svg()"),
    Job("report", f"{{kind}} {{file}} --report {WORK}/report.html", "game.summary().html()"),
]
LENGTH = [
    *map(question, ["reach", "mean", "variance", "shortest", "mode", "visits", "turns_left"]),
    *(question("within", turns) for turns in ("300", "20000", "1000000000")),
    question("distribution", "300"),
    question("quantile", "0.9"),
]
WORTH = Job("worth", "worth {file}", "game.worth()")
LANDINGS = Job("landings", "race {file} --landings", "game.landings()")
PEGS = [*OVERVIEW, *what_if("right", ["0.41", "0.5", "0.6"])]
JOBS = {
    "race": [*OVERVIEW, *LENGTH, LANDINGS, wins(2), wins(6), WORTH, *what_if("roll", ["2d6", "d8", "d20"])],
    "ring": [*OVERVIEW, question("long_run"), LANDINGS],
    "tall": PEGS,
    "pegs": [*PEGS, question("ahead", "100"), WORTH],
    "walls": [*PEGS, question("ahead", "100"), WORTH, question("drops")],
    "chain": [*OVERVIEW, *LENGTH, question("long_run")],
    "closed": [*OVERVIEW, question("long_run")],
}
SUBCOMMANDS = {"ring": "race", "tall": "pegs", "walls": "pegs", "closed": "chain"}


def through_command(job: Job, kind: str, file: Path) -> Run | None:
    return run(COMMAND, *job.command.format(kind=kind, file=file).split(), "--json", repeats=2, patience=PATIENCE)


def through_rust(job: Job, _: str, file: Path) -> Run | None:
    return native(file, job.name, f"of={job.of}", patience=PATIENCE)


def through_python(job: Job, kind: str, file: Path) -> Run | None:
    script = "import oddsmith, time; began = time.perf_counter()\n"
    script += f"game = oddsmith.{kind}({str(file)!r}); {job.python}\nprint(time.perf_counter() - began)"
    done = run(sys.executable, "-W", "ignore", "-c", script, repeats=1, patience=PATIENCE)
    return done and done.taking(float(done.output))


INTERFACES = {"command": through_command, "rust": through_rust, "python": through_python}


def files(shape: Shape) -> list[Path]:
    ending, place = "csv" if shape.kind in ("chain", "closed") else "toml", SHAPES.index(shape)
    sizes = (shape.size, 10 * shape.size)
    return [saved(f"{shape.name}-{size}.{ending}", f"SHAPES[{place}].text({size})") for size in sizes]


def formats(squares: int) -> list[Path]:
    """One race's chain in every format."""
    game = saved(f"formats-{squares}.toml", f"snakes({squares}).toml()")
    for ending in ("csv", "drn", "tra"):
        surely(run(COMMAND, "export", game, "--output", game.with_suffix(f".{ending}"), repeats=1))
    saved("nothing", f"save_in_other_formats({squares}, Path({str(game)!r}))")
    return [game.with_suffix(f".{ending}") for ending in ("csv", "drn", "tra", "gz", "mtx", "json", "xlsx")]


def rows(words: list[str]) -> Iterator[tuple[str, Job, str, list[Path]]]:
    def is_wanted(name: str) -> bool:
        return all(word in name for word in words)

    for shape in SHAPES:
        named = [(f"{shape.name} {job.name} {job.of}".strip(), job) for job in JOBS[shape.kind]]
        if wanted := [(name, job) for name, job in named if is_wanted(name)]:
            paths = files(shape)
            yield from ((name, job, SUBCOMMANDS.get(shape.kind, shape.kind), paths) for name, job in wanted)
    if is_wanted("read"):
        for small, large in zip(formats(10_000), formats(100_000), strict=True):
            yield (
                f"read {small.suffix}",
                Job("read", "chain {file} --within 0", "game.within(0)"),
                "chain",
                [small, large],
            )


def seconds(done: Run | None) -> float:
    return done.wall if done else math.inf


def time_interfaces(words: list[str], interfaces: list[str]) -> None:
    print(f"{'seconds at one and ten times the size':40}" + "".join(f"{name:>20}" for name in interfaces) + "      MB")
    for name, job, kind, paths in rows(words):
        runs = [[INTERFACES[interface](job, kind, path) for path in paths] for interface in interfaces]
        times = [[seconds(done) for done in pair] for pair in runs]
        remarks = {
            "slow": max(map(max, times)) > 5,
            "grows": any(large > 20 * small + 0.5 for small, large in times),
            "uneven": any(max(size) > 2 * min(size) + 0.1 for size in zip(*times, strict=True)),
        }
        figures = "".join(f"{small:11.3f}{large:9.3f}" for small, large in times)
        memory = "".join(f"{done.megabytes if done else math.inf:5.0f}" for done in runs[0])
        print(f"{name:40}{figures}{memory}", *(remark for remark, holds in remarks.items() if holds), flush=True)


def time_methods(words: list[str]) -> None:
    """Exact answers are timed only where they are quick enough to be the default."""
    shortcuts = ("Bidirectional", "Squaring", "TailBound", "Chebyshev")
    stepping = [f"{way}={shortcut}" for shortcut in shortcuts for way in ("with", "without")]
    solving = ["without=Refinement", "with=Refinement,Multifrontal", "with=Refinement without=Multifrontal"]
    for name, job, _, paths in rows(words):
        if job.name in ("within", "quantile"):
            trials = [("approx", stepping), ("auto", ["with=Recurrence", "without=Recurrence"])]
        else:
            trials = [("approx", solving)] * (job.name in ("mean", "variance", "visits", "turns_left", "long_run"))
        for path, (precision, rivals) in ((path, trial) for path in paths for trial in trials):
            task = (path, job.name, f"of={job.of}", f"precision={precision}")
            chosen = native(*task, patience=PATIENCE)
            if precision == "auto" and not (chosen and "/" in chosen.output):
                continue
            # A rival matters only if it is quicker.
            wait = min(PATIENCE, seconds(chosen) + 0.3)
            best, rival = min((seconds(native(*task, *rival.split(), patience=wait)), rival) for rival in rivals)
            ratio = seconds(chosen) / best
            remark = f"{rival} is quicker" if ratio > 2 else ""
            print(f"{name:32}{path.stem:24}{precision:8}{seconds(chosen):9.4f}{ratio:7.2f}  {remark}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--through", default=",".join(INTERFACES))
    parser.add_argument("--methods", action="store_true")
    arguments = parser.parse_args()
    if arguments.methods:
        time_methods(arguments.words)
    else:
        time_interfaces(arguments.words, arguments.through.split(","))
