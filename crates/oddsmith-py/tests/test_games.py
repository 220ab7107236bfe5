"""Races and peg boards, against published figures and sums done by hand."""

import json
import math
import subprocess
import sys
from fractions import Fraction

import numpy
import oddsmith
import pytest

# Althoen, King and Schilling, 1993.
CHUTES_MEAN = Fraction(
    225837582538403273407117496273279920181931269186581786048583,
    5757472998140039232950575874628786131130999406013041613400,
)
POJ_SQUARES = {1: "+1", 4: "-1", (5, 6): "miss", 8: "+3", 9: "-7"}


def test_chutes_and_ladders():
    game = oddsmith.race("chutes-and-ladders")
    assert game.mean() == sum(game.visits().values()) == game.turns_left()[0] == CHUTES_MEAN
    assert round(game.variance(), 2) == Fraction("636.30")
    assert game.deviation() == pytest.approx(math.sqrt(636.30), abs=1e-3)
    assert [game.quantile(level) for level in (Fraction(1, 2), 0.9, "90%", 1)] == [32, 72, 72, None]
    assert (game.shortest(), game.distribution(7)) == (7, [0] * 7 + [Fraction(47, 31104)])
    assert game.shortest_route()[::7] == [0, 100]
    assert game.wins(players=3) == pytest.approx([0.34298851, 0.33323057, 0.32378092], abs=1e-8)


def test_a_game_that_may_never_end():
    goose = oddsmith.race("goose")
    assert (goose.mean(), goose.variance()) == (math.inf, math.inf)
    assert float(goose.reach()) == pytest.approx(0.3887715385)
    assert goose.reach() + goose.miss() == 1
    assert float(goose.draw()) == pytest.approx(0.22638955052735)
    assert oddsmith.race(finish=2, roll=[1], squares={1: "hold"}).mean_if_reached() is None


def test_a_ring_has_shares_and_no_finish():
    monopoly = oddsmith.race("monopoly")
    assert float(monopoly.long_run(per="roll")[24]) == pytest.approx(0.031858, abs=1e-6)
    with pytest.raises(oddsmith.Error, match="a ring has no finish"):
        monopoly.mean()


def test_seats_and_landings_of_a_coin_that_may_not_move():
    game = oddsmith.race(finish=1, roll=[0, 1])
    assert game.wins(exact=True) == [Fraction(2, 3), Fraction(1, 3)]
    assert game.rounds(exact=True) == Fraction(4, 3)
    two = oddsmith.race(finish=2, roll="d2", overshoot="finish")
    assert two.ever_landing()[1] == two.landings()[1] == Fraction(1, 2)
    assert two.wins(start=[0, 1], exact=True) == [Fraction(1, 2), Fraction(1, 2)]


def test_every_way_to_give_a_race(tmp_path):
    rules = {"finish": 11, "roll": "d2", "overshoot": "finish", "squares": POJ_SQUARES}
    text, path = oddsmith.examples()["poj1644"], tmp_path / "race"
    path.write_text(text)
    games = [oddsmith.race(**rules), *map(oddsmith.race, [rules, "poj1644", text, path, str(path)])]
    assert {game.within(20) for game in games} == {Fraction(117363, 131072)}


def test_keywords_change_a_game():
    game = oddsmith.race("chutes-and-ladders", squares={27: "to 29"})
    assert round(game.mean(), 4) == Fraction("40.2021")
    assert game.replace(squares={27: None}).mean() == CHUTES_MEAN
    assert oddsmith.race("poj1644", roll={11: 0.1, 0: 0.9}).mean() == 10


def test_any_text_survives_as_a_name():
    name = 'a "b" \\ é 🎲\n[c]'
    assert oddsmith.race(name=name, finish=1, roll="d2").name == oddsmith.race("goose", name=name).name == name


@pytest.mark.parametrize("right", [0.3, Fraction(3, 10), "30%", numpy.float64(0.3), numpy.float32(0.3)])
def test_a_full_board_is_binomial(right):
    binomial = [math.comb(9, k) * Fraction(3, 10) ** k * Fraction(7, 10) ** (9 - k) for k in range(10)]
    assert oddsmith.pegs(rows=numpy.int64(9), right=right).slots() == binomial


def test_drawings():
    drawing = "*\n* .\n* * *\n* . * *\n* * * * *"
    assert oddsmith.pegs(drawing).slots()[2] == oddsmith.pegs(pegs=drawing).slots()[2] == Fraction(7, 16)


def test_prizes():
    show = oddsmith.pegs("price-is-right")
    assert show.prize_mean() == show.drops()[4] == show.chain().reward() == Fraction(654825, 256)
    assert [4096 * chance for chance in show.slots(drop=0)] == [924, 1584, 990, 440, 132, 24, 2, 0, 0]
    assert show.best_drops() == [4]
    assert oddsmith.pegs("plinko-16").return_to_player() == Fraction(162163, 163840)
    coin = oddsmith.pegs(rows=1, prizes=numpy.array([0, 3]), stake=2)
    assert [coin.house_edge(), coin.profit(), coin.prize_deviation(), coin.ahead(2)] == [0.25, 0.5, 1.5, 0.25]


@pytest.mark.parametrize(("kind", "name"), [("race", "chutes-and-ladders"), ("pegs", "plinko-16")])
def test_a_summary_is_the_commands(kind, name):
    summary = getattr(oddsmith, kind)(name).summary()
    command = [sys.executable, "-m", "oddsmith", kind, name]
    assert str(summary).replace("exact=True", "--exact") == subprocess.check_output(command, encoding="utf-8").rstrip()
    printed = json.loads(subprocess.check_output([*command, "--json"]))
    assert ["name", "rules", "notes", *summary] == list(printed)
    assert summary.rules == printed["rules"]


def test_what_ifs():
    game = oddsmith.race(finish=2, roll=[1], squares={1: "miss"})
    assert game.worth()["worth"][0]["change"] == -1
    rows = oddsmith.compare(game, game.replace(squares={1: "miss 3"}))["comparison"]
    assert [rows[0][key] for key in ("a", "b", "difference")] == [3, 5, 2]


def test_play_is_seeded():
    game = oddsmith.race("hi-ho-cherry-o")
    assert game.play(seed=1) == game.play(seed=1) != game.play(seed=2)
    assert game.simulate(100, seed=1) == game.simulate(100, seed=1) != game.simulate(100, seed=2)
