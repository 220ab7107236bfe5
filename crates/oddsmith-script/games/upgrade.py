"""Gold spent on raising a sword to +7, when a failure can cost a level."""

import random

SUCCESS = [1, 0.9, 0.75, 0.6, 0.45, 0.3, 0.2]
SAFE = 3  # Up to this level, a failure costs only the gold.


def game(goal: int = 7) -> int:
    level = gold = 0
    while level < goal:
        gold += 10 * (level + 1)
        if random.random() < SUCCESS[level]:
            level += 1
        elif level > SAFE:
            level -= 1
    return gold
