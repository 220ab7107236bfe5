"""Whether a coin-flip race is over in time: a case of POJ 1644."""

import random

LOSE_A_TURN = None
SQUARES = [0, 1, 0, 0, -1, LOSE_A_TURN, LOSE_A_TURN, 0, 3, -7, 0]  # the start, and how far each square sends the chip


def game(turns: int = 20) -> bool:
    chip, rests = 0, False
    for _ in range(turns):
        if rests:
            rests = False
            continue
        chip += random.choice([1, 2])
        if chip < len(SQUARES):
            rests = SQUARES[chip] is LOSE_A_TURN
            chip += SQUARES[chip] or 0
        if chip >= len(SQUARES):
            return True
    return False
