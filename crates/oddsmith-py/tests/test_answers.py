"""The types of answers, and how they travel."""

import math
import pickle
from fractions import Fraction

import numpy
import oddsmith
import pytest


def travelled(value):
    return pickle.loads(pickle.dumps(value))


def coin(state):
    return {} if state else {0: 1, 1: 1}


def test_a_huge_fraction_takes_no_gcd(monkeypatch):
    game, expected = oddsmith.race(finish=1, roll=[0, 0, 1]), 1 - Fraction(2, 3) ** 20_000
    monkeypatch.delattr(math, "gcd")
    answer = game.within(20_000, exact=True)
    assert type(answer) is Fraction
    assert (answer.numerator, answer.denominator) == (expected.numerator, expected.denominator)


@pytest.mark.parametrize(
    "value", [sign * (2**bits + d) for sign in (1, -1) for bits in (63, 127, 256) for d in (-1, 0)]
)
def test_integers_of_any_size_go_in_and_out(value):
    assert oddsmith.chain([[0, 1], [0, 1]]).reward([value, 0]) == value


def test_an_approximate_answer_is_a_float_with_bounds():
    mean = oddsmith.race("hi-ho-cherry-o").mean(exact=False)
    assert isinstance(mean, float)
    assert mean.low <= Fraction(494813746, 31313403) <= mean.high <= mean.low * (1 + Fraction(1, 10**9))
    assert (f"{mean:.1f}", round(mean + 1, 1), repr(mean)[:18]) == ("15.8", 16.8, "Approximate(15.801")


def test_bounds_hold_below_the_least_float():
    edge = oddsmith.pegs(rows=1200).slots(exact=False)[0]
    assert float(edge) < 1e-300
    assert edge.low <= Fraction(1, 2**1200) <= edge.high


def test_numpy_and_pandas():
    slots = oddsmith.pegs(rows=2).slots()
    for array in (slots.to_numpy(), numpy.asarray(slots), slots.to_pandas()):
        assert (array.dtype, array.tolist()) == (float, [0.25, 0.5, 0.25])
    assert type(slots.to_numpy(object)[0]) is Fraction
    visits = oddsmith.chain({(0, 0): {(0, 0): 0.5, "end": 0.5}}).visits()
    assert (visits.to_pandas().to_dict(), numpy.asarray(visits).tolist()) == ({(0, 0): 2.0}, [2.0])


def test_answers_pickle():
    game = oddsmith.race("poj1644")
    for answer in (game.mean(), game.mean(exact=False), game.distribution(9), game.visits(), game.summary()):
        copy = travelled(answer)
        assert (type(copy), repr(copy), copy) == (type(answer), repr(answer), answer)
    assert travelled(game.mean(exact=False)).low == game.mean(exact=False).low
    assert type(travelled(oddsmith.LimitError("too large"))) is oddsmith.LimitError


def test_games_pickle_without_their_files(tmp_path):
    files = {
        "r.toml": 'finish = 1\nroll = "d6"',
        "m.tra": "2 3\n0 0 0.5\n0 1 0.5\n1 1 1\n",
        "m.lab": '0="init" 1="done"\n0: 0\n1: 1\n',
        "m.srew": "2 1\n0 3\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    race, chain = oddsmith.race(tmp_path / "r.toml", roll="d2"), oddsmith.chain(tmp_path / "m.tra")
    for name in files:
        (tmp_path / name).unlink()
    for game in (race, chain, oddsmith.explore(0, coin), oddsmith.chain({(): {(): 0.5, 1: 0.5}})):
        assert game.mean() == travelled(game).mean() == 2
    assert travelled(chain).reward(target="done") == 6
    assert travelled(oddsmith.pegs("price-is-right", drop=0)).slots()[0] == Fraction(924, 4096)
