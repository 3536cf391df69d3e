"""HTML's tags and entities, and mentions and hashtags."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, strlen

from documents.markup.reading cimport (
    ALPHANUMERIC, BLANK, IN_NAME, LETTER, LONGEST_TAG, REACH, Markup, find, find_either,
    is_a, skip, starts_with, within,
)
from documents.markup.rewrite cimport erase, pass_over, read_number, stand_for
from documents.words.rules cimport MarkupNames
from support.simd cimport load64, low_bits


cdef enum:
    SHORTEST_MENTION = 3
    LONGEST_MENTION = 41


cdef inline Py_ssize_t comment(Markup* markup, Py_ssize_t at) noexcept nogil:
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end = at + 3
    while end := find_either(text, end + 1, at + REACH, c"<", c">"):
        if starts_with(text + end, b"<!--"):
            break
        if end >= at + 6 and starts_with(text + end - 2, b"-->"):
            return erase(markup, at, end + 1)
    return 0


cdef inline Py_ssize_t name_end(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    """Of an element or an attribute, within a tag that is known to end."""
    while is_a(text[at], ALPHANUMERIC) or text[at] in b":-":
        at += 1
    return at


cdef inline bint are_attributes(const uint8_t* text, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """Nothing, or attributes of which one has a value. Mere words in brackets are no tag."""
    cdef Py_ssize_t rest = at, name = skip(text, at, end - at, BLANK)
    while text[rest] in b" /":
        rest += 1
    if rest == end or name == at:
        return rest == end
    rest = name_end(text, name)
    if rest > name and text[rest] == c"=":
        return True
    while at := find(text, at + 1, end, c"="):
        if text[at + 1] == c'"':
            return True
    return False


cdef inline bint is_called(const uint8_t* p, Py_ssize_t size, const char* name) noexcept nogil:
    return size == <Py_ssize_t>strlen(name) and starts_with(p, name)


cdef inline Py_ssize_t code_element_end(
    const uint8_t* text, Py_ssize_t at, Py_ssize_t size
) noexcept nogil:
    """Where an element that holds no prose ends, or 0. Its name has `size` bytes."""
    cdef const uint8_t* name = text + at + 1
    cdef Py_ssize_t end = at
    if not (
        is_called(name, size, b"script") or is_called(name, size, b"style")
        or is_called(name, size, b"pre") or is_called(name, size, b"code")
    ):
        return 0
    while end := find(text, end + 1, at + REACH - size - 2, c"<"):
        if not memcmp(text + end + 1, name, size):
            break
        if text[end + 1] == c"/" and not memcmp(text + end + 2, name, size):
            if text[end + 2 + size] == c">":
                return end + 3 + size
    return 0


cdef inline Py_ssize_t tag(Markup* markup, Py_ssize_t at) noexcept nogil:
    cdef const uint8_t* text = markup.given
    if starts_with(text + at, b"<!--"):
        return comment(markup, at)
    cdef Py_ssize_t name = at + 1 + (text[at + 1] in b"/!?")
    if not is_a(text[name], LETTER):
        return 0
    cdef Py_ssize_t closer = find_either(text, name, at + LONGEST_TAG, c"<", c">")
    if not closer or text[closer] != c">":
        return 0
    cdef Py_ssize_t end = name_end(text, name)
    if not (are_attributes(text, end, closer) or is_called(text + name, end - name, b"DOCTYPE")):
        return 0
    end = code_element_end(text, at, end - name) if name == at + 1 else 0
    return pass_over(markup, at, end or closer + 1)


cdef inline uint32_t point_named(
    const MarkupNames* names, const uint8_t* p, Py_ssize_t size
) noexcept nogil:
    cdef uint64_t wanted = load64(p) | ~low_bits(8 * size)
    cdef uint32_t point = 0
    cdef Py_ssize_t i
    for i in range(names.entities.count):
        point |= names.entity_points[i] * (names.entities.items[i] == wanted)
    return point


cdef inline Py_ssize_t entity(Markup* markup, Py_ssize_t at) except -1 nogil:
    """It may have been escaped twice, as in &amp;apos;."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end, start = at + 1 + 4 * starts_with(text + at, b"&amp;")
    cdef uint32_t point = 0
    if text[start] != c"#":
        end = skip(text, start, 8, ALPHANUMERIC)
        point = point_named(markup.names, text + start, end - start) if text[end] == c";" else 0
    elif text[start + 1] in b"xX":
        end = read_number(&point, text, start + 2, 6, 16)
    else:
        end = read_number(&point, text, start + 1, 7, 10)
    if point and text[end] == c";":
        return stand_for(markup, at, end + 1, point)
    return pass_over(markup, at, start) if start > at + 1 else 0


cdef inline Py_ssize_t whole_url(Markup* markup, Py_ssize_t at) noexcept nogil:
    """The tokeniser makes one token of a URL, so no rule may take a part of it."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t limit = at + LONGEST_TAG
    if not starts_with(text + at - 1, b"://"):
        return 0
    while at < limit and not is_a(text[at], BLANK) and text[at] not in b"]<>\"`\\|{}":
        at += 1
    return at


cdef inline Py_ssize_t mention(Markup* markup, Py_ssize_t at) noexcept nogil:
    """@name or #topic. Letters of three bytes end it, since their scripts may have no spaces."""
    cdef const uint8_t* text = markup.given
    cdef Py_ssize_t end = at + 1
    if not (is_a(text[end], LETTER) and (is_a(text[at - 1], BLANK) or text[at - 1] == c"(")):
        return 0
    while is_a(text[end], IN_NAME) or within(text[end], 0x80, 0xDF):
        end += 1
        if end - at - 1 > LONGEST_MENTION:
            return 0
    return pass_over(markup, at, end) if end - at > SHORTEST_MENTION and text[end] != c"@" else 0
