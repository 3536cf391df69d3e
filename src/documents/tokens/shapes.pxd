"""Tokens that are known by their shape: placeholders, addresses, codes and initials.

A chunk is what lies between white space. Only a chunk with a byte in SHAPE_HINTS comes here, and
each rule goes through it once. A function named for a shape returns where one ends, or 0. To claim
a range is to make it one token, with that shape.
"""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcmp, strlen

from documents.tokens.marks cimport (
    SPLIT, STRAY_SIGNS, TOKEN, Marks, bitmap, in_token, is_digit, set_bit, set_shape
)
from documents.words.kinds cimport ADDRESS, BROKEN, INITIALS
from documents.words.rules cimport TextRules, among
from documents.words.variants cimport is_gender_sign
from support.bitmap cimport after_last_bit, bit_at, clear_bits, next_bit, set_bits
from support.block cimport any_between
from support.utf8 cimport Decoded, decode
from text.characters cimport LETTER, UPPER, character, flags


cdef enum:
    LONGEST_PLACEHOLDER = 96
    SHORTEST_HASH = 16  # hex digits
    SHORTEST_BASE64 = 20
    LONGEST_EXTENSION = 4
    MOST_INITIALS = 6
    MOST_SMALL_INITIALS = 3


cdef inline bint is_small(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c"a") < 26


cdef inline bint is_letter(uint8_t byte) noexcept nogil:
    return is_small(byte | 32)


cdef inline bint is_hex(uint8_t byte) noexcept nogil:
    return is_digit(byte) | (<uint8_t>((byte | 32) - c"a") < 6)


cdef inline bint is_slash(uint8_t byte) noexcept nogil:
    return byte in b"/\\"


cdef inline uint32_t after(
    const uint8_t* text, uint32_t at, uint32_t end, const char* prefix
) noexcept nogil:
    cdef uint32_t size = strlen(prefix)
    return at + size if at + size <= end and not memcmp(text + at, prefix, size) else 0


cdef inline bint has(
    const Marks* marks, uint32_t start, uint32_t end, uint8_t low, uint8_t high
) noexcept nogil:
    return any_between(marks.text + start, end - start, low, high)


cdef inline void claim(Marks* marks, uint32_t start, uint32_t end, uint8_t shape) noexcept nogil:
    set_bits(bitmap(marks, TOKEN), start, end)
    clear_bits(bitmap(marks, STRAY_SIGNS), start, end)
    set_bit(marks, SPLIT, start)
    set_bit(marks, SPLIT, end)
    set_shape(marks, start, shape)


cdef inline uint32_t glyph_name(const Marks* marks, uint32_t at, uint32_t end) noexcept nogil:
    """/G55, /gid00012 or /uniFB01: the name that a glyph has in its font."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t start = after(text, at, end, b"/uni") or after(text, at, end, b"/gid")
    cdef bint numbered = False
    if not start and text[at + 1] in b"CGg":
        start = at + 2
    at = start
    while start and at < end and is_hex(text[at]):
        numbered |= is_digit(text[at])
        at += 1
    return at if numbered and 2 <= at - start <= 5 and not in_token(marks, at) else 0


cdef inline uint32_t placeholder(
    const Marks* marks, uint32_t at, uint32_t end, bint in_word
) noexcept nogil:
    """What PDF extractors and encoders write for a character that they cannot map."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t start = at
    end = min(end, at + LONGEST_PLACEHOLDER)
    if text[start] == c"/":
        return 0 if in_word else glyph_name(marks, start, end)
    if text[start] == c"?":
        while not in_word and at < min(end, start + 8) and text[at] == c"?":
            at += 1
        return at if at >= start + 3 else 0
    if (at := after(text, start, end, b"(cid:")) and is_digit(text[at]):
        while at < end and is_digit(text[at]):
            at += 1
        return after(text, at, end, b")")
    if at := after(text, start, end, b"GLYPH") or after(text, start, end, b"glyph"):
        if after(text, at, end, b"<") and in_token(marks, at + 1) or after(text, at, end, b"&lt;"):
            while at < end:
                if start := after(text, at, end, b">") or after(text, at, end, b"&gt;"):
                    return start
                at += 1
    return 0


cdef inline bint claim_placeholders(Marks* marks, uint32_t at, uint32_t end) noexcept nogil:
    cdef uint32_t stop, last = 0
    cdef bint in_word = False  # since the last placeholder
    if not (has(marks, at, end, c":", c"?") or has(marks, at, end, c"/", c"/")):
        return False
    while at < end:
        if marks.text[at] in b"(/?Gg" and (stop := placeholder(marks, at, end, in_word)):
            claim(marks, at, stop, BROKEN)
            at, last, in_word = stop, stop, False
        else:
            in_word |= in_token(marks, at)
            at += 1
    return last != 0


cdef inline bint in_code(uint8_t byte) noexcept nogil:
    return is_letter(byte) or is_digit(byte) or byte in b"+/_-"


cdef inline uint32_t code(const Marks* marks, uint32_t start, uint32_t end) noexcept nogil:
    """A hash or base64. They switch case, or to and from digits, more often than names in code."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t at = start, padding = 0, changes = 0, capitals = 0, small = 0, digits = 0
    cdef uint32_t hex = 0, hyphens = 0
    cdef uint8_t byte, last = c"-"
    if end - start < SHORTEST_HASH:
        return 0
    while at < end and in_code(byte := text[at]):
        changes += (
            is_small(last) & is_letter(byte) & (not is_small(byte))
            | is_letter(last) & is_digit(byte)
            | is_digit(last) & is_letter(byte)
        )
        small += is_small(byte)
        capitals += is_letter(byte) & (not is_small(byte))
        digits += is_digit(byte) | (byte == c"+")
        hex += is_hex(byte)
        hyphens += byte == c"-"
        at, last = at + 1, byte
    cdef uint32_t size = at - start
    if hex >= SHORTEST_HASH and changes >= 2:
        if hex + hyphens + (after(text, start, at, b"0x") != 0) == size:
            return at
    while padding < 2 and at + padding < end and text[at + padding] == c"=":
        padding += 1
    if (size + padding) % 4 or in_token(marks, at + padding):
        padding = 0
    if size + 3 * padding >= SHORTEST_BASE64 and small and capitals and digits + padding:
        if changes and changes + 2 * padding >= min(size // 4, 4 + size // 10):
            return at + padding
    return 0


cdef inline void claim_codes(Marks* marks, uint32_t at, uint32_t end) noexcept nogil:
    cdef uint32_t stop
    while at + SHORTEST_HASH <= end:
        if stop := code(marks, at, end):
            claim(marks, at, stop, BROKEN)
        while at < end and in_code(marks.text[at]):
            at += 1
        at = max(at + 1, stop)


cdef inline int initials(const Marks* marks, uint32_t at, uint32_t end) except -1 nogil:
    """U.S. or e.g. Capitals may go without the last stop."""
    cdef uint32_t traits
    cdef int count = 0
    cdef bint capitals = True
    cdef Decoded found
    while at < end and count <= MOST_INITIALS:
        found = decode(marks.text + at, end - at)
        traits = flags(character(found.point))
        if not traits & LETTER or in_token(marks, at + found.size):
            break
        if at + found.size == end or marks.text[at + found.size] != c".":
            if capitals and traits & UPPER:
                at, count = at + found.size, count + 1
            break
        capitals &= traits & UPPER != 0
        at, count = at + found.size + 1, count + 1
    return at if 2 <= count <= (MOST_INITIALS if capitals else MOST_SMALL_INITIALS) else 0


cdef inline int claim_initials(Marks* marks, uint32_t start, uint32_t end) except -1 nogil:
    cdef uint32_t stop, at = start
    while (at := next_bit(bitmap(marks, TOKEN), True, at, end)) < end:
        stop = initials(marks, at, end) if at == start or marks.text[at - 1] != c"." else 0
        if stop:
            claim(marks, at, stop, INITIALS)
        at = next_bit(bitmap(marks, TOKEN), False, max(at, stop), end)
    return 0


cdef inline uint32_t url(const Marks* marks, uint32_t at, uint32_t end) noexcept nogil:
    """A URL ends before a bracket that it did not open, and before trailing punctuation."""
    cdef uint32_t stop = at, depth = 0
    cdef uint8_t byte
    for at in range(at, end):
        byte = marks.text[at]
        if byte in b"([":
            depth += 1
        elif byte in b")]" and depth:
            depth, stop = depth - 1, at + 1
        elif in_token(marks, at) or byte in b"/=":
            stop = at + 1
        elif byte not in b"-._~:?#@!$&*+,;%":
            break
    return stop


cdef inline uint32_t find_url(const Marks* marks, uint32_t start, uint32_t end) noexcept nogil:
    """Where a scheme or www. starts, or `end`."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t at, rest, letters = start
    for at in range(start, end):
        if is_letter(text[at]):
            continue
        if rest := after(text, at, end, b"://"):
            rest = after(text, rest, end, b"/") or rest
        else:
            rest = after(text, letters, end, b"www.") or after(text, letters, end, b"WWW.")
        if rest and letters < at and in_token(marks, rest):
            return letters
        letters = at + 1
    return end


cdef inline bint is_address(
    const Marks* marks, const TextRules* rules, uint32_t lead, uint32_t start, uint32_t end
) noexcept nogil:
    """An e-mail address, a bare domain or a path. `lead` is where its dots and slashes start."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t at, stop = 0, host_end = 0, slashes = 0, backslashes = 0, last_slash = 0
    cdef bint mail = False
    for at in range(start, end + 1):
        if not host_end and (at == end or text[at] in b"/:?#"):
            host_end = at
            if stop and among(&rules.domains, text + stop + 1, at - stop - 1):
                return True
        if at == end or in_token(marks, at) or not in_token(marks, at + 1):
            continue
        if text[at] == c"@":
            mail = True
        elif text[at] == c"." and in_token(marks, at - 1) and not is_digit(text[at + 1]):
            if mail:
                return True
            stop = at
        elif is_slash(text[at]):
            slashes, backslashes, last_slash = slashes + 1, backslashes + (text[at] != c"/"), at
    if lead < start and (slashes or lead + 1 < start):
        return True
    if slashes and is_letter(text[start]) and text[start + 1] == c":" and is_slash(text[start + 2]):
        return True
    return backslashes > 1 or (
        slashes and stop > last_slash + 2 and end - stop - 1 <= LONGEST_EXTENSION
    )


cdef inline int claim_address_or_code(
    Marks* marks, const TextRules* rules, uint32_t first, uint32_t chunk_end
) except -1 nogil:
    """Claim the shapes in the next run of characters that an address may hold. Return its end."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t scheme, last = next_bit(bitmap(marks, TOKEN), False, first, chunk_end)
    while last < chunk_end and text[last] in b"._-+/\\~@:%=?&#":
        last = next_bit(bitmap(marks, TOKEN), False, last + 1, chunk_end)
    cdef uint32_t start = next_bit(bitmap(marks, TOKEN), True, first, last), lead = start
    cdef uint32_t end = after_last_bit(bitmap(marks, TOKEN), True, last, start)
    if start == last:
        return last
    if start > first and is_slash(text[start - 1]):
        while lead > first and text[lead - 1] in b"./\\~":
            lead -= 1
    if has(marks, first, last, c".", c"/") or has(marks, first, last, c"\\", c"\\"):
        if (scheme := find_url(marks, first, last)) < last:
            last = url(marks, scheme, chunk_end)
            claim(marks, scheme, last, ADDRESS)
            return last
        if is_address(marks, rules, lead, start, end) and code(marks, lead, last) < end:
            claim(marks, lead, end + (end < last and is_slash(text[end])), ADDRESS)
            return last
        claim_initials(marks, start, last)
    claim_codes(marks, first, last)
    return last


cdef inline bint is_feminine_ending(const Marks* marks, uint32_t at, uint32_t end) noexcept nogil:
    """Whether "innen" or a final "in" starts here, perhaps with a capital."""
    if marks.text[at] | 32 != c"i" or not after(marks.text, at + 1, end, b"n"):
        return False
    return after(marks.text, at + 2, end, b"nen") or not in_token(marks, at + 2)


cdef inline void join_gender_signs(Marks* marks, uint32_t start, uint32_t end) noexcept nogil:
    """Make one token of Lehrer:innen, and see nothing stray in LehrerInnen."""
    cdef uint32_t at
    for at in range(start + 1, end - 1):
        if not in_token(marks, at - 1):
            continue
        if marks.text[at] == c"I" and is_feminine_ending(marks, at, end):
            clear_bits(bitmap(marks, STRAY_SIGNS), at, at + 1)
        elif is_gender_sign(marks.text[at]) and is_feminine_ending(marks, at + 1, end):
            if not bit_at(bitmap(marks, SPLIT), at):  # no address or code ends here
                set_bit(marks, TOKEN, at)


cdef inline void mark_inner_punctuation(Marks* marks, uint32_t start, uint32_t end) noexcept nogil:
    """Mark punctuation inside a word as stray, unless it joins words or leads to a number."""
    cdef const uint8_t* text = marks.text
    cdef uint32_t at = start
    while (at := next_bit(bitmap(marks, TOKEN), False, at + 1, end)) < end:
        if in_token(marks, at - 1) and in_token(marks, at + 1) and text[at] not in b"-/_&":
            if not ((is_digit(text[at - 1]) or text[at] == c":") and is_digit(text[at + 1])):
                set_bit(marks, STRAY_SIGNS, at)


cdef inline int find_shapes(
    Marks* marks, const TextRules* rules, uint32_t start, uint32_t end
) except -1 nogil:
    cdef uint32_t at = start
    if claim_placeholders(marks, start, end):
        return 0
    while at < end:
        at = claim_address_or_code(marks, rules, at, end) + 1
    if rules.gender_signs:
        join_gender_signs(marks, start, end)
    mark_inner_punctuation(marks, start, end)
    return 0
