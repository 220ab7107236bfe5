"""The slot of a ball on a Galton board with nails removed: the sample of POJ 1189."""

import random

NAILS = ["*", "*.", "***", "*.**", "*****"]


def game() -> int:
    slot = 0
    rows = iter(NAILS)
    for row in rows:
        if row[slot] == "*":
            slot += random.randint(0, 1)
        else:  # The ball falls past the next row too.
            next(rows)
            slot += 1
    return slot
