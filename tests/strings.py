"""Seeded strings that are meant to find the kernel's corners."""

import random

ODD = (
    "AZaz09 \t\r\n\0\x1f\x7f'-_.,+@[`{\x85\xa0\xad´µÀßÿİıŉǅ\u02bc\u0301\u0308\u0323\u0345ΐΣςАЯЁєҐ"
    "\u05b0\u0941\u094d\u09be\u0e38\u1100\u1161\u11a8ẞễ\u1ffd\u200b\u200d\u2010’…\u2028\u2122Å\u3000"
    "か\u3099漢각ﬁﬃ\ufdfa\ufe0f\ufeffＡ\uff9e\ufffd\U00010400\U0001d400\U0001f642"
)


def mutate(word, rng):
    at = rng.randrange(len(word) + 1)
    return rng.choice(
        [
            lambda: word.upper(),
            lambda: word.title(),
            lambda: word[::-1],
            lambda: word[:at],
            lambda: word[:at] + rng.choice(ODD) + word[at:],
            lambda: rng.choice(ODD) + word + rng.choice(ODD),
            lambda: word[:at] + rng.choice("aeinrstxq") + word[at + 1 :],
            lambda: word + word.title(),
            lambda: (word * 130)[
                : rng.choice([15, 16, 31, 32, 33, 57, 58, 63, 64, 65, 96, 97, 128, 129])
            ],
        ]
    )()


def varied(words, count, seed):
    """Words and damaged words. Plain ones come in long runs, so that whole blocks are ASCII."""
    rng = random.Random(seed)
    strings = []
    while len(strings) < count:
        damage = rng.choice([0, 1, 1, 3])
        for word in rng.choices(words, k=rng.choice([5, 40, 300])):
            for _ in range(rng.randint(0, damage)):
                word = mutate(word, rng)
            strings.append(word)
        strings += ["".join(rng.choices(ODD, k=rng.randint(0, 6))) for _ in range(10 * damage)]
    return strings[:count]


def noise(count, seed, letters="abcdefghijklmnopqrstuvwxyz", sizes=(12, 30)):
    rng = random.Random(seed)
    return ["".join(rng.choices(letters, k=rng.randint(*sizes))) for _ in range(count)]


def alphabet(start):
    """A page of 128 code points, which the kernel reads at once, and a few of the next page's."""
    return "".join(map(chr, range(start, start + 132)))
