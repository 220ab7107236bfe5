"""Turns of Candy Land for one player, with each card put back."""

import random

FINISH = 134
PICTURES = [9, 18, 43, 75, 96, 104]
SHORTCUTS = {5: 59, 34: 47}
STICKY = [48, 86, 121]  # A player stays on one until its own colour is drawn.

# The track goes on past the finish, so that every card leads somewhere.
COLOURED = [square for square in range(1, FINISH + 14) if square not in PICTURES]
COLOUR = {square: place % 6 for place, square in enumerate(COLOURED)}
CARDS = [(colour, steps) for colour in range(6) for steps in [1] * 8 + [2] * 2] + [(None, to) for to in PICTURES]


def move(square: int) -> int:
    colour, steps = random.choice(CARDS)
    if square in STICKY and colour != COLOUR[square]:
        return square
    if colour is None:
        return steps
    while steps:
        square += 1
        steps -= COLOUR.get(square) == colour
    return SHORTCUTS.get(square, square)


def game() -> int:
    square = turns = 0
    while square < FINISH:
        square = move(square)
        turns += 1
    return turns
