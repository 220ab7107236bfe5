"""What a notebook shows."""

import pickle
import subprocess
import sys
from xml.etree import ElementTree

import oddsmith
import pytest


def page_in(report):
    return ElementTree.fromstring(report._repr_html_()).attrib["srcdoc"]


@pytest.mark.parametrize(
    ("game", "shown"),
    [
        (oddsmith.race("chutes-and-ladders"), "Chutes and Ladders"),
        (oddsmith.pegs(rows=4), "37.5%"),
        (oddsmith.chain({"<b>": {"&": 1}}), "<b>"),
    ],
)
def test_a_game_shows_its_picture(game, shown):
    picture = ElementTree.fromstring(game._repr_svg_())
    assert picture.tag.endswith("svg")
    assert shown in "".join(picture.itertext())


def test_a_summary_shows_the_commands_page(tmp_path):
    path = tmp_path / "report.html"
    subprocess.check_output([sys.executable, "-m", "oddsmith", "pegs", "price-is-right", "--drop=0", "--report", path])
    assert oddsmith.pegs("price-is-right").summary(drop=0).html() == path.read_text(encoding="utf-8")


def test_a_page_outlives_a_game_that_does_not_pickle():
    summary = oddsmith.explore(0, lambda n: {} if n else {0: 122, 1: 1}).summary()
    assert "123" in page_in(pickle.loads(pickle.dumps(summary)))


def test_what_ifs_show_too():
    game = oddsmith.race(name="<Short>", finish=2, roll=[1], squares={1: "miss"})
    assert "<svg" in page_in(oddsmith.compare(game, game.replace(roll="d2")))
    assert game.worth()._repr_html_().startswith("<pre>&lt;Short&gt;")
