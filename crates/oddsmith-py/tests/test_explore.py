"""Games that are step functions."""

import math
from collections import Counter
from fractions import Fraction

import numpy
import oddsmith
import pytest

ROLLS = Counter(a + b for a in range(1, 7) for b in range(1, 7))


def craps(point):
    if point is None:
        first = {7: "win", 11: "win", 2: "lose", 3: "lose", 12: "lose"}
        return [(first.get(roll, roll), ways) for roll, ways in ROLLS.items()]
    return {} if point in ("win", "lose") else {"win": ROLLS[point], "lose": 6, point: 30 - ROLLS[point]}


def walk(place):
    return {place - 1: 1, place + 1: 1}


@pytest.mark.parametrize(
    ("up", "down"),
    [(2, 3), (0.4, 0.6), (Fraction(2, 5), "60%"), (numpy.int8(2), numpy.int8(3)), (2 * 10**40, 3 * 10**40)],
)
def test_gamblers_ruin(up, down):
    game = oddsmith.explore(1, lambda n: {n + 1: up, n - 1: down} if 0 < n < 5 else {})
    assert game.reach(target=5) == Fraction(16, 211)
    assert game.reach(target=5, start=4) == Fraction(130, 211)
    assert game.endings() == {0: Fraction(195, 211), 5: Fraction(16, 211)}


def test_craps():
    game = oddsmith.explore(None, craps)
    assert game.summary()["endings"]["win"] == game.chain().reach(target="win") == Fraction(244, 495)
    assert game.mean() == game.reward(lambda _: 1) == Fraction(557, 165)
    assert game.reward({None: 2}) == 2


def test_tennis_on_tuples():
    def point(score):
        ours, theirs = (3, 3) if score == (4, 4) else score
        is_over = max(score) >= 4 and abs(ours - theirs) >= 2
        return {} if is_over else {(ours + 1, theirs): 0.6, (ours, theirs + 1): 0.4}

    won = oddsmith.explore((0, 0), point).reach(target=lambda score: score[0] >= max(4, score[1] + 2))
    assert won == Fraction(29889, 40625)


def test_an_endless_walk_has_catalan_first_passages():
    game = oddsmith.explore(0, walk)
    catalan = [Fraction(math.comb(2 * k, k), (k + 1) * 2 ** (2 * k + 1)) for k in range(20)]
    assert game.within(3, target=50) == game.within(3) == 0
    assert game.distribution(40, target=1)[1::2] == catalan
    assert game.within(9, target=1) == sum(catalan[:5])


def test_each_state_is_stepped_once_and_only_when_needed():
    stepped = []
    game = oddsmith.explore(0, lambda n: stepped.append(n) or ({n + 1: 1, -1: 0} if n < 3 else {}))
    assert stepped == []
    assert (game.mean(), game.within(2), game.states) == (3, 0, [0, 1, 2, 3])
    assert stepped == [0, 1, 2, 3]


def test_a_loop_is_no_end():
    game = oddsmith.explore("start", {"start": {"end": 1, "stuck": 1}, "stuck": {"stuck": 1}, "end": {}}.get)
    assert game.reach() == game.summary()["reach"] == Fraction(1, 2)
    assert game.traps() == [["stuck"]]


def test_notes():
    game = oddsmith.explore(0, lambda n: {} if n else dict.fromkeys(range(3), 0.333333))
    with pytest.warns(oddsmith.Note, match="rescaled"):
        assert game.mean() == Fraction(3, 2)
    with pytest.warns(oddsmith.Note, match="never comes to the state 'typo'"):
        assert game.reach(target="typo") == 0


@pytest.mark.parametrize("exception", [KeyError("mine"), oddsmith.Error("mine"), KeyboardInterrupt()])
def test_an_exception_in_the_step_comes_through(exception):
    def step(n):
        if n == 3:
            raise exception
        return {n + 1: 1}

    with pytest.raises(type(exception)) as caught:
        oddsmith.explore(0, step).mean()
    assert caught.value is exception
    assert caught.traceback[-1].name == "step"
