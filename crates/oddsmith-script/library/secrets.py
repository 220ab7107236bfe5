import random

choice, randbelow, randbits, SystemRandom = random.choice, random.randrange, random.getrandbits, random.Random
