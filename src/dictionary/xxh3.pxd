"""Stage 4: keys to 64-bit hashes.

A key is padded to a multiple of 32 bytes with 0xFF, which UTF-8 never holds, so that no two keys
pad alike. Its hash is XXH3-64 of the padded bytes with seed 0. That takes only the
specification's path for 17 to 128 bytes, and for ordinary words only its first step.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from support.block cimport LONGEST_KEY, ROOM, Upcoming, fetch_upcoming, rounded, rows_between
from support.simd cimport fold_eight, fold_padded, fold_product, load64, pad32


cdef inline const uint8_t* secret() noexcept nogil:
    """The first 128 bytes of the specification's default secret."""
    return <const uint8_t*>(
        b"\xb8\xfe\x6c\x39\x23\xa4\x4b\xbe\x7c\x01\x81\x2c\xf7\x21\xad\x1c"
        b"\xde\xd4\x6d\xe9\x83\x90\x97\xdb\x72\x40\xa4\xa4\xb7\xb3\x67\x1f"
        b"\xcb\x79\xe6\x4e\xcc\xc0\xe5\x78\x82\x5a\xd0\x7d\xcc\xff\x72\x21"
        b"\xb8\x08\x46\x74\xf7\x43\x24\x8e\xe0\x35\x90\xe6\x81\x3a\x26\x4c"
        b"\x3c\x28\x52\xbb\x91\xc3\x00\xcb\x88\xd0\x65\x8b\x1b\x53\x2e\xa3"
        b"\x71\x64\x48\x97\xa2\x0d\xf9\x4e\x38\x19\xef\x46\xa9\xde\xac\xd8"
        b"\xa8\xfa\x76\x3f\xe3\x9c\x34\x3f\xf9\xdc\xbb\xc7\xc7\x0b\x4f\x1d"
        b"\x8a\x51\xe0\x4b\xcd\xb4\x59\x31\xc8\x9f\x7e\xc9\xd9\x78\x73\x64"
    )


cdef inline uint64_t avalanche(uint64_t mixed, uint64_t padded_size) noexcept nogil:
    mixed += padded_size * 0x9E3779B185EBCA87ULL
    mixed ^= mixed >> 37
    mixed *= 0x165667919E3779F9ULL
    return mixed ^ mixed >> 32


cdef inline uint64_t mix16(const uint8_t* p, const uint8_t* key) noexcept nogil:
    return fold_product(load64(p) ^ load64(key), load64(p + 8) ^ load64(key + 8))


cdef inline uint64_t hash_stripe(const uint8_t* padded) noexcept nogil:
    return avalanche(mix16(padded, secret()) + mix16(padded + 16, secret() + 16), 32)


cdef inline uint64_t hash_key(const uint8_t* key, uint32_t size) noexcept nogil:
    """Hash one key. Bytes past LONGEST_KEY are ignored."""
    cdef uint8_t padded[LONGEST_KEY]
    cdef uint32_t at = 0, end
    cdef uint64_t mixed = 0
    if size <= 32:
        pad32(padded, key, size)
        return hash_stripe(padded)
    size = min(size, <uint32_t>LONGEST_KEY)
    while size - at > 32:
        memcpy(padded + at, key + at, 32)
        at += 32
    pad32(padded + at, key + at, size - at)
    end = at + 32
    for at in range(0, end // 2, 16):
        mixed += mix16(padded + at, secret() + 2 * at)
        mixed += mix16(padded + end - at - 16, secret() + 2 * at + 16)
    return avalanche(mixed, end)


cdef inline void hash_keys(
    uint64_t* hashes,
    const uint8_t* text,
    const uint32_t* start,
    const uint32_t* size,
    int count,
    Upcoming upcoming,
) noexcept nogil:
    """Hash every key as if it had at most 16 bytes. Correct those up to 32, and redo the rest.

    `size` has ROOM entries.
    The next input is prefetched from here, a little at a time: a burst of prefetches gets dropped.
    """
    cdef uint8_t clipped[ROOM]
    cdef uint32_t rows[ROOM]
    cdef uint64_t blank = fold_product(~load64(secret() + 16), ~load64(secret() + 24))
    cdef Py_ssize_t i, row
    for i in range(rounded(count, 64)):
        clipped[i] = min(size[i], 33u)
    for i in range(0, count - 7, 8):
        fetch_upcoming(&upcoming, i)
        fold_eight(hashes + i, text, start + i, clipped + i, secret())
    for i in range(count & ~7, count):
        hashes[i] = fold_padded(text + start[i], clipped[i], secret())
    for i in range(rows_between(rows, clipped, count, 17, 32)):
        row = rows[i]
        hashes[row] += fold_padded(text + start[row] + 16, clipped[row] - 16, secret() + 16) - blank
    for i in range(count):
        hashes[i] = avalanche(hashes[i] + blank, 32)
    for i in range(rows_between(rows, clipped, count, 33, 33)):
        hashes[rows[i]] = hash_key(text + start[rows[i]], size[rows[i]])
