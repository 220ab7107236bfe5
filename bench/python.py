"""Times the Python module against icepool, and against the same questions from Rust.

Each time is the best of several runs. It fails if two answers differ.
"""

import random
import sys
import time
from collections.abc import Callable, Mapping
from fractions import Fraction

import icepool
import oddsmith
from measure import WORK, native, surely

sys.set_int_max_str_digits(0)
Step = Callable[[int], Mapping[int, int]]


def best_of(repeats: int, job: Callable[[], object]) -> tuple[float, object]:
    """The least time in seconds that `job` takes, and its answer."""
    best, answer = float("inf"), None
    for _ in range(repeats):
        began = time.perf_counter()
        answer = job()
        best = min(best, time.perf_counter() - began)
    return best, answer


def snakes(finish: int) -> dict[int, int]:
    """A tenth of the squares lead to any square."""
    rng = random.Random(1)
    return {square: rng.randrange(1, finish) for square in rng.sample(range(1, finish), finish // 10)}


def hops(finish: int) -> dict[int, int]:
    """A tenth of the squares lead up to 20 away. They are never neighbours, which could make a wall."""
    rng = random.Random(1)
    return {square: square + rng.randint(-20, 20) for square in rng.sample(range(20, finish - 20, 2), finish // 10)}


def stepper(finish: int, sides: int, jumps: dict[int, int]) -> Step:
    """The step of a race in which passing the finish is reaching it."""

    def step(square: int) -> Mapping[int, int]:
        weights: dict[int, int] = {}
        for roll in range(1, sides + 1) if square < finish else ():
            to = jumps.get(square + roll, min(square + roll, finish))
            weights[to] = weights.get(to, 0) + 1
        return weights

    return step


def race_file(finish: int, sides: int, jumps: dict[int, int]) -> str:
    """The same race as a file."""
    squares = "".join(f'{square} = "to {to}"\n' for square, to in jumps.items())
    return f'finish = {finish}\nroll = "d{sides}"\novershoot = "finish"\n[squares]\n{squares}'


def for_icepool(step: Step) -> Callable[[int], icepool.Die[int] | int]:
    """In icepool a game ends by staying where it is."""
    return lambda square: icepool.Die(weights) if (weights := step(square)) else square


def against_icepool() -> None:
    coin, dice = stepper(1000, 2, hops(1000)), stepper(100, 6, snakes(100))
    jobs: dict[str, tuple[int, Callable[[], object], Callable[[], object]]] = {
        "coin race, 1,000 squares, within 1,000": (
            2,
            lambda: oddsmith.explore(0, coin).within(1000, exact=True),
            lambda: icepool.Die([0]).map(for_icepool(coin), repeat=1000).probability(1000),
        ),
        "snakes, 100 squares, mean": (
            10,
            lambda: oddsmith.explore(0, dice).mean(exact=True),
            lambda: icepool.mean_time_to_absorb(for_icepool(dice), 0),
        ),
    }
    print(f"{'explore and ask, with the same step':42}{'oddsmith':>14}{'icepool':>14}{'speed-up':>10}")
    for title, (repeats, ours, theirs) in jobs.items():
        (our_time, our_answer), (their_time, their_answer) = best_of(5 * repeats, ours), best_of(repeats, theirs)
        if our_answer != their_answer:
            raise SystemExit(f"{title}: the answers differ")
        print(f"{title:42}{our_time * 1e3:11.3f} ms{their_time * 1e3:11.3f} ms{their_time / our_time:9.1f}x")


def from_rust(text: str, turns: int | None) -> tuple[float, object]:
    file = WORK / "race.toml"
    file.write_text(text, encoding="utf-8")
    done = surely(native(file, "within" if turns else "mean", f"of={turns}", "precision=exact", with_reading=False))
    return done.wall, Fraction(done.output)


def from_python(text: str, turns: int | None, repeats: int) -> tuple[float, object]:
    """A game keeps its chain and factors, so each try asks a new one, as in Rust."""

    def ask(game: oddsmith.Race) -> tuple[float, object]:
        return best_of(1, lambda: game.within(turns, exact=True) if turns else game.mean(exact=True))

    return min((ask(oddsmith.race(text)) for _ in range(repeats)), key=lambda timed: timed[0])


def against_rust() -> None:
    bundled = oddsmith.examples()
    jobs = [
        ("poj1644, within 20", bundled["poj1644"], 20, 5000),
        ("hi-ho-cherry-o, mean", bundled["hi-ho-cherry-o"], None, 5000),
        ("chutes-and-ladders, mean", bundled["chutes-and-ladders"], None, 1000),
        ("coin race, 3,000 squares, within 3,000", race_file(3000, 2, hops(3000)), 3000, 15),
        ("snakes, 3,000 squares, mean", race_file(3000, 6, snakes(3000)), None, 15),
        ("poj1644, within 200,000", bundled["poj1644"], 200_000, 3),
    ]
    print(f"{'one exact question':42}{'Python':>14}{'Rust':>14}{'ratio':>10}{'extra':>14}")
    for title, text, turns, repeats in jobs:
        python, answer = from_python(text, turns, repeats)
        rust, expected = from_rust(text, turns)
        if answer != expected:
            raise SystemExit(f"{title}: the answers differ")
        extra = (python - rust) * 1e6
        print(f"{title:42}{python * 1e3:11.3f} ms{rust * 1e3:11.3f} ms{python / rust:10.2f}{extra:11.1f} us")


if __name__ == "__main__":
    against_icepool()
    print()
    against_rust()
