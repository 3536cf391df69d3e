/* From bytes to bit masks, and from masks to lists. */

#if WIDTH == 64
typedef uint64_t hits_t;
#define ALIKE(a, b) _mm512_cmpeq_epi8_mask((__m512i)(a), (__m512i)(b))
#define AT_MOST(a, b) _mm512_cmple_epu8_mask((__m512i)(a), (__m512i)(b))
#else
typedef bytes_t hits_t;
#define ALIKE(a, b) ((hits_t)((a) == (b)))
#define AT_MOST(a, b) ((hits_t)((a) <= (b)))
#endif

PRIMITIVE hits_t no_hits(void) { return (hits_t){0}; }
PRIMITIVE hits_t hits_equal(const uint8_t *p, uint8_t value) { return ALIKE(load_bytes(p), all_bytes(value)); }
PRIMITIVE hits_t hits_alike(const uint8_t *p, const uint8_t *q) { return ALIKE(load_bytes(p), load_bytes(q)); }

PRIMITIVE hits_t hits_between(const uint8_t *p, uint8_t low, uint8_t high) {
    bytes_t v = load_bytes(p);
    uint8_t span = high - low;
    if (__builtin_constant_p(span) && span == 0) return hits_equal(p, low);
#if defined(__x86_64__) && WIDTH < 64
    typedef int8_t signed_t __attribute__((vector_size(WIDTH)));
    if (__builtin_constant_p(span) && span < 255) { /* These CPUs compare bytes only as signed. */
        if (!__builtin_constant_p(low) || low != 128) v += all_bytes(128 - low);
        return (hits_t)((signed_t)v < (signed_t)all_bytes(129 + span));
    }
#endif
    return AT_MOST(v - all_bytes(low), all_bytes(span));
}

#if defined(LOOK_UP16)
#define CAN_LOOK_UP 1
#define POWERS_OF_TWO 0x8040201008040201
#define SHIFT_DOWN(v, n, mask) ((bytes_t)((shorts_t)(v) >> (n)) & all_bytes(mask))

PRIMITIVE hits_t hits_among(const uint8_t *p, const char *set) {
    /* A byte's low half picks an entry, and its high half a bit of that. The compiler makes the table. */
    uint64_t first = 0, second = 0;
    _Pragma("GCC unroll 32") for (size_t i = 0; i < __builtin_strlen(set); i++) {
        uint64_t bit = 1ULL << (8 * (set[i] & 7) + (set[i] >> 4));
        first |= set[i] & 8 ? 0 : bit;
        second |= set[i] & 8 ? bit : 0;
    }
    bytes_t v = load_bytes(p), wanted = LOOK_UP16(POWERS_OF_TWO, ~0ULL, SHIFT_DOWN(v, 4, 15));
    if (WIDTH == 16) v &= 15; /* x86 ignores the high half of an index, or gives 0 for its top bit */
    return ALIKE(LOOK_UP16(first, second, v) & wanted, wanted);
}

PRIMITIVE hits_t hits_in_page(const uint8_t *p, const uint64_t *set) {
    bytes_t first = load_bytes(p), second = load_bytes(p + 1);
    bytes_t entry = (bytes_t)((shorts_t)(first & all_bytes(1)) << 3) | SHIFT_DOWN(second, 3, 7);
    bytes_t wanted = LOOK_UP16(POWERS_OF_TWO, POWERS_OF_TWO, second & all_bytes(7));
    return ALIKE(LOOK_UP16(set[0], set[1], entry) & wanted, wanted);
}
#else
#define CAN_LOOK_UP 0

PRIMITIVE hits_t hits_among(const uint8_t *p, const char *set) {
    hits_t found = {0};
    _Pragma("GCC unroll 32") for (size_t i = 0; i < __builtin_strlen(set); i++) found |= hits_equal(p, set[i]);
    return found;
}

PRIMITIVE hits_t hits_in_page(const uint8_t *p, const uint64_t *set) {
    hits_t found;
    for (int i = 0; i < WIDTH; i++) found[i] = -(set[p[i] & 1] >> (p[i + 1] & 63) & 1);
    return found;
}
#endif

/* The mask of 64 bytes, from an expression that gives the hits of vector i. */
#if defined(__aarch64__)
PRIMITIVE uint64_t gather_bits(hits_t a, hits_t b, hits_t c, hits_t d) {
    /* Each byte keeps its own bit, and pairwise additions gather eight into one. */
    const bytes_t own = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t all = vpaddq_u8(vpaddq_u8((uint8x16_t)(a & own), (uint8x16_t)(b & own)),
                               vpaddq_u8((uint8x16_t)(c & own), (uint8x16_t)(d & own)));
    return vgetq_lane_u64((uint64x2_t)vpaddq_u8(all, all), 0);
}
#define MASK_OF(hits) ({ hits_t all_[4]; EACH(i, 1, 4) all_[i] = (hits); gather_bits(all_[0], all_[1], all_[2], all_[3]); })
#else
#if WIDTH == 64
#define TOP_BITS(hits) (hits)
#elif WIDTH == 32
#define TOP_BITS(hits) (uint32_t)_mm256_movemask_epi8((__m256i)(hits))
#else
#define TOP_BITS(hits) _mm_movemask_epi8((__m128i)(hits))
#endif
#define MASK_OF(hits) ({ uint64_t all_ = 0; EACH(i, 1, VECTORS) all_ |= (uint64_t)TOP_BITS(hits) << WIDTH * i; all_; })
#endif

#define bytes_where(test, p) ({ const uint8_t *p_ = (p); MASK_OF((test)(p_ + WIDTH * i)); })

PRIMITIVE uint64_t bits_of(const hits_t *hits) { return MASK_OF(hits[i]); }
PRIMITIVE uint64_t bytes_among(const uint8_t *p, const char *set) { return MASK_OF(hits_among(p + WIDTH * i, set)); }

PRIMITIVE uint64_t bytes_between(const uint8_t *p, uint8_t low, uint8_t high) {
#if defined(__x86_64__) && WIDTH < 64
    if (__builtin_constant_p(low + high) && low == 128 && high == 255) return MASK_OF(load_bytes(p + WIDTH * i));
#endif
    return MASK_OF(hits_between(p + WIDTH * i, low, high));
}

PRIMITIVE uint32_t high_bits32(const uint8_t *p) {
#if WIDTH >= 32
    return _mm256_movemask_epi8(*(__m256i_u *)p);
#else
    return bytes_between(p, 128, 255);
#endif
}

PRIMITIVE uint32_t narrow32(uint8_t *out, const uint8_t *p, int unit) {
    uint8_t bytes[64] = {0};
    for (int i = 0; i < 32; i++) {
        uint32_t value = unit == 1 ? p[i] : unit == 2 ? ((two_t *)p)[i] : ((four_t *)p)[i];
        bytes[i] = value < 128 ? value : 128;
    }
    copy32(out, bytes);
    return high_bits32(bytes);
}

/* For each byte, the places of its set bits, one a byte. */
#define PLACE(m, i) ((uint64_t)((m) >> i & 1) * i << 8 * __builtin_popcount((m) & ((1 << i) - 1)))
#define PLACES_OF(m) PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
static const uint64_t PLACES[256] __attribute__((unused)) = EVERY_BYTE(PLACES_OF);

#if WIDTH == 32
#define EIGHT_PLACES(byte) _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i_u *)(PLACES + (uint8_t)(byte))))
#endif

PRIMITIVE int bit_positions(uint32_t *out, uint64_t mask, uint32_t base) {
    int count = __builtin_popcountll(mask);
#if WIDTH == 64
    const __m512i ramp = _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0) * 0x0808080808080808 +
                         0x0706050403020100; /* bytes from 0 to 63 */
    __m512i packed = _mm512_maskz_compress_epi8(mask, ramp);
    for (int i = 0; i < 48 || i < count; i += 16) {
        *(lanes_t *)(out + i) = (lanes_t)_mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)) + base;
        packed = _mm512_alignr_epi32(packed, packed, 4);
    }
#elif WIDTH == 32
    lanes_t bases = (lanes_t){0} + base;
    __asm__("" : "+x"(bases)); /* or each sum below is made as a number, and broadcast anew */
    EACH(i, 8, 64) {
        *(lanes_t *)out = (lanes_t)EIGHT_PLACES(mask >> i) + bases;
        out += __builtin_popcountll((uint8_t)(mask >> i));
        bases += 8;
    }
#else
    for (int i = 0; i < count; i += 8) EACH(j, 1, 8) {
        ((volatile uint32_t *)out)[i + j] = base + __builtin_ctzll(mask | 1ULL << 63);
        mask &= mask - 1;
    }
#endif
    return count;
}

PRIMITIVE int keep_bytes(uint8_t *out, const uint8_t *p, uint64_t mask) {
    int count = __builtin_popcountll(mask);
#if WIDTH == 64
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(mask, _mm512_loadu_si512(p)));
#elif WIDTH == 32 || defined(__aarch64__)
    EACH(i, 8, 64) {
        const uint8_t *places = (const uint8_t *)(PLACES + (uint8_t)(mask >> i));
#if WIDTH == 32
        _mm_storel_epi64((__m128i_u *)out, _mm_shuffle_epi8(_mm_loadl_epi64((__m128i_u *)(p + i)), _mm_loadl_epi64((__m128i_u *)places)));
#else
        vst1_u8(out, vtbl1_u8(vld1_u8(p + i), vld1_u8(places)));
#endif
        out += __builtin_popcountll((uint8_t)(mask >> i));
    }
#else
    for (int i = 0; i < count; i += 8) EACH(j, 1, 8) {
        out[i + j] = p[__builtin_ctzll(mask | 1ULL << 63)];
        mask &= mask - 1;
    }
#endif
    return count;
}

PRIMITIVE void keep_words(uint32_t *column, const uint8_t *keep, const uint32_t *rows, ptrdiff_t kept, ptrdiff_t count) {
#if WIDTH == 64
    uint32_t *out = column;
    for (ptrdiff_t i = 0; i < count; i += 16) {
        __m128i flags = _mm_loadu_si128((const __m128i_u *)(keep + i));
        __mmask16 mask = _mm_test_epi8_mask(flags, flags);
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(mask, _mm512_loadu_si512(column + i)));
        out += __builtin_popcount(mask);
    }
#elif WIDTH == 32
    uint32_t *out = column;
    for (ptrdiff_t i = 0; i < count; i += 8) {
        uint8_t mask = ~_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadl_epi64((const __m128i_u *)(keep + i)), _mm_setzero_si128()));
        *(lanes_t *)out = (lanes_t)_mm256_permutevar8x32_epi32(*(__m256i_u *)(column + i), EIGHT_PLACES(mask));
        out += __builtin_popcount(mask);
    }
#else
    _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < kept; i++) column[i] = column[rows[i]];
#endif
}
