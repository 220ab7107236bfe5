"""Seeded programs that mix aliasing, counters, loops, decks and exceptions, against CPython."""

import os
import re
from random import Random

import oddsmith
import pytest
from cpython import TooManyPaths, assert_agrees, results

HEAD = """\
import random

tally, log, TABLE = 0, [], {1: 5, 2: -1}

class Box:
    shared = 0

    def __init__(self, n):
        self.n, self.items = n, []

    def bump(self, by):
        self.n += by
        return self

    @property
    def twice(self):
        return 2 * self.n

def die(sides=3):
    return random.randint(1, sides)

def d8():
    return random.randint(1, 8)

def pair():
    return sorted([die(2), die(2)])

def note(n):
    global tally
    tally += n
    log.append(n)
    return n

def look(n):
    return TABLE.get(n, tally)

def some(count):
    for _ in range(count):
        yield die(2)

def game():
    global tally
    {first}
    a, b, c, text, r = 0, 1, 2, "", random.random()
    xs, ys, table, seen = [1, 2], [], {0: 0}, set()
    p, q = Box(0), Box(1)
    deck = [1, 1, 2]
    random.shuffle(deck)
    more = some(2)

    def inner(n):
        nonlocal c
        c += n
        return c

    try:
"""
TAIL = """\
    except Exception as error:
        return type(error).__name__
"""
GRAMMAR = {
    "N": "a; b; c; p.n; q.n; tally; Box.shared; xs[0]; table[0]",
    "V": "a; b; c",
    "L": "xs; ys; p.items; q.items; log; deck",
    "K": "0; 1; 2; 3; -1",
    "D": """die(); die(2); random.choice([0, 0, 2]); (random.random() < 0.25); deck.pop(); pair()[0]; next(more, 0)
        random.choices([1, 4], [1, 2])[0]; (random.randint(1, 8) > 5); random.randint(-4, 3); (d8() + a > 4)
        int(r * 2); sum(some(2)); max([0, 1], key=lambda _: D)""",
    "E": """K; N; N; D; D; D; (E + E); (E - E); (E * K); (N * 0.5); (E * E); -N; (E // 2); (E % 3); (6 // E); len(L)
        sum(L); L[K]; max(E, E); (E if C else E); note(E); look(E); inner(E); p.twice; table.get(E, K); len(text)
        (b := E); abs(E); len(seen); sum(x * E for x in L[:2]); (E or E); p.bump(E).n; TABLE[1]""",
    "C": """E < E; E == K; D > 1; D > 1; r < 0.5; r >= 0.25; E in L; not L; (C and C); (C or C); p is q; xs is ys
        any(x > K for x in L); text.endswith("1"); K < E <= 3; L == L; E in seen; L[-1:] == [1]""",
    "S": """V = E; V += E; V += D; V += 1; N += E; N -= D; N = E; V *= 2; a, b = b, a + E; L.append(E); L.append(D)
        ys = xs; xs = L[:]; xs = pair(); q = p; p, q = q, p; p = Box(E); p.items = L; L.extend([E, K]); ys += L[:2]
        L.pop(); L.sort(); L.reverse(); L[K] = E; table[E] = E; seen.add(E); text += str(E); text = f"{N}:{D}"
        print(f"{N} and {D}", L); TABLE[1] = E; random.shuffle(xs); del L[:1]; xs = [x + D for x in xs[:2]]
        assert C; r = random.random(); ys = random.sample(deck, 2); log.clear(); a, *ys = L""",
    "R": """a; b; c; a + b; a - 2 * c; p.n; tally; E; E; (a if C else b); (c if C else 0); len(L); sum(L); (a, L)
        text; a / 4; C; sorted(seen); table""",
}
RULES = {key: [part.strip() for line in rule.splitlines() for part in line.split(";")] for key, rule in GRAMMAR.items()}


def expand(rng, symbol, depth):
    rules = RULES[symbol] if depth > 0 or symbol != "E" else ["K", "N", "D"]
    rule = rng.choice(rules if depth > -2 or symbol != "C" else ["D > 1"])
    return re.sub(r"\b[A-Z]\b", lambda inner: expand(rng, inner[0], depth - 1), rule)


def block(rng, depth, in_loop=False):
    def inner(is_loop=in_loop):
        return ["    " + line for line in block(rng, depth - 1, is_loop)]

    lines = []
    for _ in range(rng.randint(1, 3) + (depth == 2)):
        test = expand(rng, "C", 2)
        match rng.randrange(14) if depth else -1:
            case 0 | 1:
                lines += [f"if {test}:", *inner(), "else:", *inner()]
            case 2 | 3:
                lines += [f"for _ in range({rng.randint(1, 3)}):", *inner(True), "else:", *inner()]
            case 4:
                lines += [f"for a in {expand(rng, 'L', 0)}[:2]:", *inner(True)]
            case 5:
                lines += [
                    "try:",
                    *inner(),
                    "except (LookupError, AssertionError):",
                    *inner(),
                    "finally:",
                    *inner(False),
                ]
            case 6:
                lines += [
                    f"if {test}:",
                    f"    {rng.choice(['break', 'continue']) if in_loop else 'return ' + expand(rng, 'R', 2)}",
                ]
            case _:
                lines.append(expand(rng, "S", 2))
    return lines


def program(seed):
    rng = Random(seed)
    body = [*block(rng, 2), "return " + expand(rng, "R", 2)]
    # A game that changes a global is not worked out as a whole, and so has states.
    return (
        HEAD.replace("{first}", "tally = 0" if seed % 4 else "") + "".join(f"        {line}\n" for line in body) + TAIL
    )


@pytest.mark.parametrize("batch", range(int(os.environ.get("ODDSMITH_CASES", "1")) * 4))
def test_random_programs_agree_with_cpython(batch):
    compared = 0
    for seed in range(25 * batch, 25 * batch + 25):
        text = program(seed)
        try:
            expected = results(text, most_paths=2500)
        except TooManyPaths:
            continue
        try:
            assert_agrees(oddsmith.script(text), expected)
        except (AssertionError, oddsmith.Error) as error:
            raise AssertionError(f"seed {seed}:\n{text}") from error
        compared += 1
    assert compared >= 5
