"""The primitives of simd.h. Each reads its full width, so buffers need slack at their ends."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "support/simd.h" nogil:
    void prefetch(const void* p)
    int popcount "__builtin_popcountll" (uint64_t bits)
    int parity "__builtin_parityll" (uint64_t bits)
    int trailing_zeros "__builtin_ctzll" (uint64_t bits)
    int leading_zeros "__builtin_clzll" (uint64_t bits)
    bint unlikely(bint condition)
    # Store a pointer and return the old one, atomically.
    void* exchange(void** place, void* value)

    uint32_t load32(const void* p)
    uint64_t load64(const void* p)
    # A mask of the lowest n bits; all of them from n = 64 up.
    uint64_t low_bits(uint32_t n)
    # The two halves of the 128-bit product, XORed.
    uint64_t fold_product(uint64_t a, uint64_t b)
    # Bit i says whether low <= p[i] <= high, for 64 bytes.
    uint64_t bytes_between(const uint8_t* p, uint8_t low, uint8_t high)
    # The same for the bytes of a string literal, of up to 32 ASCII characters.
    uint64_t bytes_among(const uint8_t* p, const char* set)
    # Bit i is the top bit of p[i], for 32 bytes. May read 64.
    uint32_t high_bits32(const uint8_t* p)
    # Copy 64 or 32 bytes, adding delta to those from low to high.
    void add_between(uint8_t* out, const uint8_t* p, uint8_t low, uint8_t high, uint8_t delta)
    void add_between32(uint8_t* out, const uint8_t* p, uint8_t low, uint8_t high, uint8_t delta)
    void copy32(uint8_t* out, const uint8_t* p)
    # Copy 32 bytes, with 0xFF in place of all but the first n. n is under 64.
    void pad32(uint8_t* out, const uint8_t* p, size_t n)
    # The same for n <= 32, but it reads at most the 32 bytes that end at p + n.
    void pad32_backwards(uint8_t* out, const uint8_t* p, size_t n)
    # Copy 32 numbers of `unit` bytes each to single bytes. Bit i says that number i is over 127.
    uint32_t narrow32(uint8_t* out, const uint8_t* p, int unit)
    # Add up the first n of 32 bytes. n is under 64.
    uint32_t sum32(const uint8_t* p, size_t n)
    # The same for four ranges of p.
    void four_sums(uint16_t* out, const uint8_t* p, const uint32_t* starts, const uint8_t* sizes)
    # List base + i for each set bit i, and return how many. May write 64 entries.
    int bit_positions(uint32_t* out, uint64_t mask, uint32_t base)
    # Copy p[i] for each set bit i, and return how many. May write 64 bytes.
    int keep_bytes(uint8_t* out, const uint8_t* p, uint64_t mask)
    # Close up the entries whose byte of `keep` is not 0. `rows` must list those `kept` of the
    # `count`. May read and write 16 entries more.
    void keep_words(
        uint32_t* column, const uint8_t* keep, const uint32_t* rows, Py_ssize_t kept,
        Py_ssize_t count
    )
    # Pad 16 bytes as pad32 does, XOR them with key, and take the fold_product of their halves.
    uint64_t fold_padded(const uint8_t* p, size_t n, const uint8_t* key)
    # The same for eight ranges of p. May read 128 bytes from a start.
    void fold_eight(
        uint64_t* out, const uint8_t* p, const uint32_t* starts, const uint8_t* sizes,
        const uint8_t* key
    )
    # 0 if each of 8 words has its bit (value * factors[i]) >> 27.
    uint8_t missing_bits(const uint32_t* words, uint32_t value, const uint32_t* factors)
    # The same from each of eight starts, with the low half of each value.
    void missing_bits8(
        uint8_t* out, const uint32_t* words, const uint32_t* starts, const uint64_t* values,
        const uint32_t* factors
    )
    # Replace 64 bytes through a 256-byte table, whose upper half must count down to 0.
    void map_ascii(uint8_t* p, const uint8_t* table)
    # out[i] = table[p[i] << shift | p[i + 1]], for 64 bytes under `rows`. shift is 5 or 6.
    void map_pairs(uint8_t* out, const uint8_t* p, const uint8_t* table, int shift, int rows)
    # The first of 16 entries that is 0, or is `tag` apart from the `ignored` bits; else 16.
    uint32_t find_tag(const uint32_t* entries, uint32_t tag, uint32_t ignored)

    # 64 sums of 16 bits, to which add_row adds 64 bytes times a factor. No product may pass 255.
    ctypedef struct RowSums "row_sums_t":
        pass
    RowSums no_rows()
    void add_row(RowSums* sums, const uint8_t* p, uint16_t factor)
    void store_row_sums(uint16_t* out, RowSums sums)

    # A vector of WIDTH bytes. The operators & | ^ << and >> work on each of them.
    ctypedef unsigned char Bytes "bytes_t"
    enum: WIDTH
    Bytes load_bytes(const uint8_t* p)
    void store_bytes(uint8_t* out, Bytes v)
    Bytes all_bytes(uint8_t value)
    # yes where a == b, and no elsewhere.
    Bytes if_equal(Bytes a, Bytes b, Bytes yes, Bytes no)
    # v where the guard, which is under 128, is not 0.
    Bytes unless_zero(Bytes guard, Bytes v)
    # The sum of signed bytes, held within their range.
    Bytes add_clamped(Bytes a, Bytes b)
    # v moved n places on, with the end of `before` ahead of it. n is a constant under 16.
    Bytes shifted(Bytes before, Bytes v, int n)
    # out[i] = table[high[i] << 8 | low[i]].
    void map_wide(uint8_t* out, Bytes high, Bytes low, const uint8_t* table)
    # out[i] = add_clamped(tables[a[i]], tables[256 + b[i]]). `sums` must hold the same at
    # a[i] << 8 | b[i].
    void map_sums(uint8_t* out, Bytes a, Bytes b, const uint8_t* tables, const uint8_t* sums)

    # Which of WIDTH bytes pass a test. Joining several tests with & | and ~ before making a mask
    # of them costs far less than a mask for each.
    ctypedef uint64_t Hits "hits_t"
    Hits no_hits()
    Hits hits_equal(const uint8_t* p, uint8_t value)
    Hits hits_alike(const uint8_t* p, const uint8_t* q)
    Hits hits_between(const uint8_t* p, uint8_t low, uint8_t high)
    Hits hits_among(const uint8_t* p, const char* set)
    # Whether set[p[i] & 1] has the bit p[i + 1] & 63. It is slow unless the CPU CAN_LOOK_UP.
    Hits hits_in_page(const uint8_t* p, const uint64_t* set)
    enum: CAN_LOOK_UP
    # The mask for 64 bytes, which are so many VECTORS.
    uint64_t bits_of(const Hits* hits)
    enum: VECTORS
    # The same from a test, which is a function that the compiler can inline.
    uint64_t bytes_where(Hits (*test)(const uint8_t*) noexcept nogil, const uint8_t* p)


cdef inline uint64_t bytes_equal(const uint8_t* p, uint8_t value) noexcept nogil:
    return bytes_between(p, value, value)
