"""Pulls for the featured prize of a banner, with a pity counter."""

import random

RATE = 0.006
SOFT_PITY = 73  # After so many pulls without a top prize, the rate climbs.
CLIMB = 0.06


def game(copies: int = 1) -> int:
    pulls = pity = 0
    guaranteed = False  # A top prize that is not the featured one makes the next one so.
    while copies:
        pulls += 1
        pity += 1
        if random.random() < RATE + CLIMB * max(0, pity - SOFT_PITY):
            pity = 0
            guaranteed = not (guaranteed or random.random() < 0.5)
            if not guaranteed:
                copies -= 1
    return pulls
