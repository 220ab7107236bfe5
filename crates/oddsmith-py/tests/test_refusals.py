"""Bad input raises a `ValueError` that says what is wrong."""

import re
import subprocess
import sys
from collections import defaultdict

import numpy
import oddsmith
import pandas
import pytest
import scipy.sparse
from oddsmith import chain, explore, pegs, race


def stepping(outcomes):
    return explore(0, lambda n: {} if n else outcomes).mean()


REFUSALS = {
    "did you mean `goose`": lambda: race("gose"),
    "cannot read missing.toml": lambda: race("missing.toml"),
    "did you mean `finish`": lambda: race(finsh=3),
    '3 = "to 99"': lambda: race(finish=9, roll="d6", squares={3: "to 99"}),
    "this is a peg board": lambda: race("plinko-16"),
    "`-1` is not a whole number": lambda: race("goose").within(-1),
    "`2.5` is not a whole number": lambda: explore(0, lambda n: {n + 1: 1}).within(2.5),
    "not between 0 and 1": lambda: race("goose").quantile(90),
    "there is no square 64": lambda: race("goose").mean(start=64),
    "at least one player": lambda: race("goose").wins(players=0),
    "at least one game": lambda: race("goose").simulate(0),
    "and one round": lambda: race("monopoly").simulate(rounds=0),
    "for one player alone": lambda: race("goose").worth(players=2),
    "in rounds, not in rolls": lambda: race("goose").mean(players=2, per="roll"),
    "`turn` or `roll`": lambda: race("goose").mean(per="hour"),
    "no prizes": lambda: pegs(rows=2).prize_mean(),
    "no stake": lambda: pegs("price-is-right").house_edge(),
    "there is no slot 9": lambda: pegs("price-is-right").slots(drop=9),
    "drops() is about every drop slot": lambda: pegs("price-is-right").drops(drop=1),
    "long_run() takes no target=": lambda: chain([[0, 1], [1, 0]]).long_run(target=1),
    'layout="edges" is for rows': lambda: chain({0: {1: 1}}, layout="edges"),
    "use by_column=True": lambda: chain([[0.5, 0], [0.5, 1]]),
    "use sum_repeats=True": lambda: chain([(0, 1, 0.5), (0, 1, 0.5)], layout="edges"),
    "instead, with long_run()": lambda: race("monopoly").mean(),
    "leave out exact=True": lambda: race("chutes-and-ladders").wins(players=6, exact=True),
    "--> keyword:1": lambda: race("goose", roll="x"),
    "`--exact`": lambda: chain([[1]]).mean(target="--exact"),
    "the row of `0` sums to 1.2, not 1": lambda: chain([[0.6, 0.6], [0, 1]]),
    "from `0` to `1`: `NaN` is not a number": lambda: chain(numpy.array([[1, numpy.nan], [0, 1]])),
    "from `0` to `1` is negative": lambda: chain([[1.5, -0.5], [0, 1]]),
    "row 1 has 1 entries": lambda: chain([[0, 1], [1]]),
    "its shape is (1, 2)": lambda: chain(scipy.sparse.csr_array([[0, 1]])),
    "a row must be a list": lambda: chain([0.5, 0.5]),
    "no states": lambda: chain([]),
    "not NoneType": lambda: chain(None),
    "names a column twice": lambda: chain(pandas.DataFrame(numpy.eye(2), columns=["a", "a"])),
    "must list 2 different states": lambda: chain(numpy.eye(2), states="aa"),
    "did you mean `rain`": lambda: chain({"sun": {"rain": 1}}).mean(target="rian"),
    "there is no start state": lambda: chain([[1]]).mean(start=[]),
    "1 rewards for 2 states": lambda: chain([[0, 1], [0, 1]]).reward([1]),
    "sums to 0.9, not 1": lambda: stepping({1: 0.5, 2: 0.4}),
    "sums to 2, not 1": lambda: stepping({1: 1.0, 2: 1}),
    "the weight of 2 is negative: -1": lambda: stepping({1: 2, 2: -1}),
    "in the step from 0: `half` is not a number": lambda: stepping({1: "half"}),
    "the step from 0 gave None": lambda: stepping(None),
    "the step from 0 gave 1": lambda: stepping([1, 2]),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises(oddsmith.Error, match=re.escape(message)):
        REFUSALS[message]()


def test_limits_have_their_own_class():
    with pytest.raises(oddsmith.LimitError, match="past the limit"):
        race("goose").distribution(10**9)
    assert oddsmith.LimitError.__mro__[1:3] == (oddsmith.Error, ValueError)


def test_a_keyword_of_another_kind_of_game_is_not_ignored():
    for ask in (race("goose").mean, chain([[1]]).mean, explore(0, lambda _: {}).mean):
        with pytest.raises(TypeError, match="'drop'"):
            ask(drop=1)


def test_the_message_is_the_commands(tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text('finish = 9\nroll = "d6"\n[squares]\n3 = "to 99"\n')
    done = subprocess.run([sys.executable, "-m", "oddsmith", "race", path], capture_output=True, encoding="utf-8")
    with pytest.raises(oddsmith.Error) as caught:
        race(path)
    assert (done.returncode, done.stderr) == (1, f"error: {caught.value}\n")


MATRIX = [[0.5, 0.25, 0.25], [0.1, 0.2, 0.7], [0, 0, 1]]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: chain(pandas.DataFrame(MATRIX, index=list("abc"), columns=list("abd"))), "`c` has no column"),
        (lambda: chain(MATRIX).mean(target=numpy.arange(3) == 2), "mask"),
        (lambda: chain({"a": {"a": 0.5, "b": 0.5}}, states=["b", "a"]), "swap"),
        (lambda: chain([(1, float("nan"), 1)], layout="edges"), "missing"),
        (lambda: chain({"sun": {"Rain": 1}, "rain": {"sun": 1}}), "misspelling of `rain`"),
        (lambda: chain({"1": {1: 0.5, 2: 0.5}}), "misspelling of '1'"),
        (lambda: chain([[30, 10], [20, 20]]), "normalize=True"),
        (lambda: chain(numpy.ma.masked_equal(numpy.float32(MATRIX), 0.25)), "masked"),
        (lambda: chain(MATRIX).mean(target={1: False, 2: True}), "a dict is not"),
        (lambda: chain(MATRIX).reward({1, 2, 3}), "no order"),
        (lambda: chain(MATRIX).reward(pandas.Series([1, 2], [0, 0])), "given twice"),
        (lambda: explore(0, lambda n: {n + 1: 1}).within(3, target=(1, 2)), "give a list"),
        (lambda: race(finish=9, roll=pandas.Series([1, 1, 2]).value_counts()), "to_dict"),
        (lambda: race(finish=3, roll=[1], squares=defaultdict(lambda: "miss")), "default"),
        (lambda: chain(MATRIX).reward(pandas.DataFrame(MATRIX)), "no order"),
        (lambda: pegs(rows=2, prizes={1, 20, 3}), "no order"),
        (lambda: explore(0, lambda _: {1: 0.0}).mean(), "every weight is 0"),
        (lambda: oddsmith.compare(race("goose"), pegs("plinko-16")), "in common"),
    ],
)
def test_data_that_could_be_misread_is_refused(mistake, words):
    with pytest.raises(oddsmith.Error, match=words):
        mistake()
