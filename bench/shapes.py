"""Seeded games and chains of many shapes, each at any size."""

import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from pathlib import Path
from random import Random

from boards import coin_race, drawing, snakes


@dataclass(frozen=True)
class Shape:
    """`text` makes a file of about `size` squares, pegs or transitions. `kind` says which questions suit it."""

    name: str
    kind: str
    size: int
    text: Callable[[int], str]


def ring(squares: int, has_jumps: bool) -> str:
    jumps = snakes(squares).squares if has_jumps else {7: 3}
    return f'ring = {squares}\nroll = "2d6"\n[squares]\n' + "".join(f'{at} = "to {to}"\n' for at, to in jumps.items())


def prizes(slots: int) -> str:
    return f"stake = 1\nprizes = {Random(1).choices([0, 0.5, 1, 3], k=slots)}\n"


def triangle(pegs: int, has_gaps: bool) -> str:
    rows = int((2 * pegs) ** 0.5)
    return (f'pegs = """\n{drawing(rows)}"""' if has_gaps else f"rows = {rows}") + f"\nright = 0.37\n{prizes(rows + 1)}"


def edges(transitions: Iterable[tuple[object, object, object]]) -> str:
    return "".join(f"{origin},{to},{chance}\n" for origin, to, chance in transitions)


def dense(entries: int, absorbs: bool) -> str:
    """Decimals of 15 digits."""
    rng, states = Random(1), round(entries**0.5)
    rows = [[rng.random() for _ in range(states)] for _ in range(states)]
    rows[-1] = [0.0] * (states - 1) + [1.0] if absorbs else rows[-1]
    return "".join(",".join(f"{weight / total:.15f}" for weight in row) + "\n" for row in rows for total in [sum(row)])


def lattice(transitions: int, chances: list[str], absorbs: bool = True) -> str:
    """A walk from the middle of a box, whose walls absorb or reflect. `chances` go up and down each axis."""
    axes = len(chances) // 2
    side = round((transitions / len(chances)) ** (1 / axes))
    moves = list(zip(product(range(axes), (1, -1)), map(Decimal, chances), strict=True))
    weights = defaultdict[tuple[str, str], Decimal](Decimal)
    for place in sorted(product(range(side), repeat=axes), key=lambda place: place != (side // 2,) * axes):
        for (axis, step), chance in moves:
            to = list(place)
            to[axis] += step if absorbs or 0 <= to[axis] + step < side else -step
            weights["_".join(map(str, place)), "_".join(map(str, to))] += chance
    return edges((f"s{origin}", f"s{to}", chance) for (origin, to), chance in weights.items())


def loops(transitions: int) -> str:
    """Loops of two states, one after another."""
    ways = ((0, 1, "1"), (1, 0, "1/3"), (1, 2, "2/3"))
    return edges((at + a, at + b, chance) for at in range(0, transitions // 3 * 2, 2) for a, b, chance in ways)


def pockets(transitions: int) -> str:
    """The first step picks one of many closed classes."""
    count = transitions // 4
    return "".join(
        edges([("s", f"a{n}", f"1/{count}"), (f"a{n}", f"b{n}", 1)])
        + edges([(f"b{n}", f"a{n}", f"1/{n}"), (f"b{n}", f"b{n}", f"{n - 1}/{n}")])
        for n in range(2, count + 2)
    )


def save_in_other_formats(squares: int, game: Path) -> None:
    """Writes the chain of `snakes(squares)` beside its `game` file and its DRN, in the formats that `export` lacks."""
    import openpyxl

    rows = snakes(squares).rows()
    moves = [(at, to, row.count(to) / 6) for at, row in enumerate(rows) for to in sorted(set(row))]
    game.with_suffix(".gz").write_bytes(gzip.compress(game.with_suffix(".drn").read_bytes()))
    head = f"%%MatrixMarket matrix coordinate real general\n{len(rows)} {len(rows)} {len(moves)}\n"
    game.with_suffix(".mtx").write_text(head + "".join(f"{at + 1} {to + 1} {chance}\n" for at, to, chance in moves))
    records = [{"state_from": str(at), "state_to": str(to), "probability": chance} for at, to, chance in moves]
    game.with_suffix(".json").write_text(json.dumps(records))
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for move in [("from", "to", "probability"), *moves]:
        sheet.append(move)
    book.save(game.with_suffix(".xlsx"))


SHAPES = [
    Shape("snakes", "race", 1000, lambda size: snakes(size, 2).toml()),
    Shape("d100", "race", 1000, lambda size: replace(snakes(size, 2), sides=100, overshoot="bounce").toml()),
    Shape("coin", "race", 1000, lambda size: coin_race(size, 2).toml()),
    Shape("bare", "race", 10_000, lambda size: replace(snakes(size), squares={}).toml()),
    Shape("sixes", "race", 100, lambda size: "again = 6\n" + snakes(size, 2).toml()),
    Shape("ring", "ring", 10_000, lambda size: ring(size, has_jumps=False)),
    Shape("jumpy-ring", "ring", 1000, lambda size: ring(size, has_jumps=True)),
    Shape("bias", "pegs", 4000, lambda size: triangle(size, has_gaps=False)),
    Shape("tall-bias", "tall", 5_000_000, lambda size: triangle(size, has_gaps=False)),
    Shape("tall-gaps", "tall", 500_000, lambda size: triangle(size, has_gaps=True)),
    Shape("walls", "walls", 4000, lambda size: f"rows = {size // 82 * 2}\nslots = 41\nright = 0.37\n{prizes(41)}"),
    Shape("dense", "chain", 25_000, lambda size: dense(size, absorbs=True)),
    Shape("grid", "chain", 40_000, lambda size: lattice(size, ["0.25"] * 4)),
    Shape("windy-grid", "chain", 40_000, lambda size: lattice(size, ["0.37", "0.13", "0.25", "0.25"])),
    Shape("cube", "chain", 40_000, lambda size: lattice(size, ["0.2", "0.2", "0.2", "0.2", "0.1", "0.1"])),
    Shape("path", "chain", 2000, lambda size: lattice(size, ["0.5", "0.5"])),
    Shape("windy-path", "chain", 20_000, lambda size: lattice(size, ["0.63", "0.37"])),
    Shape("loops", "chain", 30_000, loops),
    Shape("closed-dense", "closed", 25_000, lambda size: dense(size, absorbs=False)),
    Shape("closed-grid", "closed", 40_000, lambda size: lattice(size, ["0.25"] * 4, absorbs=False)),
    Shape("queues", "closed", 40_000, lambda size: lattice(size, ["0.2", "0.3", "0.23", "0.27"], absorbs=False)),
    Shape("pockets", "closed", 8000, pockets),
]
