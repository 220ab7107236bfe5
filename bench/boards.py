"""Seeded random boards, as files for oddsmith and as plain chains for the peers."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Race:
    """A race with one die. `squares` says where a square leads, or is None for a missed turn."""

    finish: int
    sides: int
    overshoot: str
    squares: dict[int, int | None]

    def toml(self) -> str:
        head = f'finish = {self.finish}\nroll = "d{self.sides}"\novershoot = "{self.overshoot}"\n[squares]\n'
        return head + "".join(f'{at} = "{"miss" if to is None else f"to {to}"}"\n' for at, to in self.squares.items())

    def judge_case(self, turns: int) -> str:
        def token(at: int) -> str:
            to = self.squares.get(at, at)
            return "L" if to is None else f"{to - at:+}" if to != at else "0"

        return f"{self.finish - 1} {turns}\n{' '.join(map(token, range(1, self.finish)))}\n"

    def rows(self) -> list[list[int]]:
        """Each state's next state for each face. State 0 is the start, and the last is the finish."""

        def after(at: int, face: int) -> int:
            if at < 0:  # missing a turn on square -at
                return -at
            if at + face > self.finish:
                return at if self.overshoot == "stay" else self.finish
            to = self.squares.get(at + face, at + face)
            return -(at + face) if to is None else to

        seen, stack = {0, self.finish}, [0]
        while stack:
            at = stack.pop()
            for to in {after(at, face) for face in range(1, self.sides + 1)} - seen:
                seen.add(to)
                stack.append(to)
        number = {state: index for index, state in enumerate(sorted(seen, key=abs))}
        return [[number[after(at, face)] for face in range(1, self.sides + 1)] for at in number]


def coin_race(squares: int, seed: int = 1) -> Race:
    """A tenth of the squares jump up to 20 either way, never back twice in a row; a twentieth lose a turn."""
    rng, actions = Random(seed), dict[int, int | None]()
    blocked = -1
    for at in range(1, squares + 1):
        kind = rng.randrange(20)
        if kind == 0:
            actions[at] = None
        elif kind == 1 and at != blocked:
            actions[at], blocked = max(0, at - rng.randint(1, 20)), at + 1
        elif kind <= 2:
            actions[at] = min(squares + 1, at + rng.randint(1, 20))
    return Race(squares + 1, 2, "finish", actions)


def snakes(finish: int, seed: int = 1) -> Race:
    """A tenth of the squares lead to a random square."""
    rng = Random(seed)
    return Race(
        finish, 6, "stay", {at: rng.randint(1, finish - 1) for at in rng.sample(range(1, finish), finish // 10)}
    )


def drawing(rows: int, seed: int = 1) -> str:
    """A triangle with a tenth of its pegs missing."""
    rng = Random(seed)
    return "".join("".join(rng.choices("*.", [9, row < rows], k=row)) + "\n" for row in range(1, rows + 1))


def drn(rows: list[list[int]], chance: str) -> str:
    """A Storm file for equally likely faces, whose chance is `chance` formatted with their count."""
    lines = [f"@type: DTMC\n@parameters\n\n@reward_models\n\n@nr_states\n{len(rows)}\n@nr_choices\n{len(rows)}\n@model"]
    for state, row in enumerate(rows):
        lines.append(f"state {state}{' init' * (state == 0)}{' goal' * (state == len(rows) - 1)}\n\taction 0")
        lines.extend(f"\t\t{to} : {chance.format(row.count(to))}" for to in sorted(set(row)))
    return "\n".join(lines) + "\n"
