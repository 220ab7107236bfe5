"""A ranger with three potions against a troll that heals."""

import random
from dataclasses import dataclass

POTIONS = 3


@dataclass
class Fighter:
    health: int
    armour: int
    die: int

    def attack(self, other: "Fighter") -> None:
        if random.randint(1, 20) >= other.armour:
            other.health -= random.randint(1, self.die)


def game() -> str:
    ranger, troll = Fighter(health=18, armour=13, die=8), Fighter(health=24, armour=9, die=10)
    potions = POTIONS
    while ranger.health > 0:
        if ranger.health <= 6 and potions:
            potions -= 1
            ranger.health += random.randint(1, 4) + 4
        else:
            ranger.attack(troll)
        if troll.health <= 0:
            return "ranger"
        troll.attack(ranger)
        troll.health = min(24, troll.health + 1)
    return "troll"
