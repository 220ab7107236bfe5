"""Whether the attacker wins a battle of Risk."""

import random


def throw(dice: int) -> list[int]:
    return sorted([random.randint(1, 6) for _ in range(dice)], reverse=True)


def losses(attacking: int, defending: int) -> tuple[int, int]:
    """The highest dice are paired off, and the defender wins a tie."""
    held = [attack <= defence for attack, defence in zip(throw(attacking), throw(defending), strict=False)]
    return held.count(True), held.count(False)


def game(attackers: int = 10, defenders: int = 10) -> bool:
    """The army that must stay behind is not counted."""
    while attackers > 0 and defenders > 0:
        ours, theirs = losses(min(attackers, 3), min(defenders, 2))
        attackers -= ours
        defenders -= theirs
    return defenders == 0
