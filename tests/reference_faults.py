"""Loops and mojibake, found slowly in the whole text."""

import re

STEP, LONGEST_PERIOD, SAMPLE, LOOK_BACK, FEWEST_TURNS = 64, 256, 16, 512, 8
TAIL = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', errors='ignore')}]"
SEQUENCE = f"(?:[Â-ß]{TAIL}|[à-ï]{TAIL}{{2}}|[ð-ô]{TAIL}{{3}})"
MOJIBAKE = re.compile(
    "(?=â€"
    f"|{SEQUENCE}{{2}}"
    f"|(?<![A-Z\x80-\U0010ffff])[ÂÃ]{TAIL}|[ÂÃ]{TAIL}[A-Za-z]"
    f"|(?<=[a-z])[ÄÅÆÈ]{TAIL}|[ÄÅÆÈ]{TAIL}[a-z]"
    f"|(?=[âïð]|á[º»]){SEQUENCE})"
)


def count_mojibake(text):
    return len(MOJIBAKE.findall(text))


def shortest_loop(unit):
    if re.search(rb"[\t|]", unit) or 0 < unit.count(b"\n") >= unit.count(b" "):
        return 2048
    if re.search(rb"[A-Za-z\xc3-\xe1\xe3-\xff]", unit):
        return 100
    if re.search(rb"\d", unit) and re.search(rb"[ ,]", unit):
        return 2048
    return 400 if re.fullmatch(rb"[-. _=*~#+:\x80-\xff]+", unit) else 100


def count_looped(text):
    data, looped, last_end = text.encode(), 0, 0
    for at in range(0, len(data) - SAMPLE, STEP):
        longest = STEP if at % LONGEST_PERIOD else LONGEST_PERIOD
        period = data.find(data[at : at + SAMPLE], at + 1, at + longest + SAMPLE) - at
        if at < last_end or period < 0 or re.fullmatch(rb"[\t-\r\x1c- ]+", data[at : at + period]):
            continue
        start, end = at, at + period
        while start > max(last_end, at - LOOK_BACK) and data[start - 1] == data[start - 1 + period]:
            start -= 1
        while end < len(data) and data[end] == data[end - period]:
            end += 1
        if end - start >= max(FEWEST_TURNS * period, shortest_loop(data[at : at + period])):
            looped += sum(byte & 0xC0 != 0x80 for byte in data[start:end])
            last_end = end
    return looped
