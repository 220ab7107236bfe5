"""Whether a Plinko player doubles a bankroll before losing it."""

import random

PAYS = [5.6, 2.1, 1.1, 1, 0.5, 1, 1.1, 2.1, 5.6]  # for a ball that costs 1


def drop() -> float:
    return PAYS[sum(random.choice([0, 1]) for _ in range(len(PAYS) - 1))]


def game(bankroll: float = 20) -> bool:
    goal = 2 * bankroll
    while 1 <= bankroll < goal:
        bankroll += drop() - 1
    return bankroll >= goal
