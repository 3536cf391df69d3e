/* From bytes to bit masks, and from masks to lists. */

PRIMITIVE uint64_t bytes_between(const uint8_t *p, uint8_t low, uint8_t high) {
#if WIDTH == 64
    return _mm512_cmple_epu8_mask((__m512i)(*(bytes_t *)p - low), _mm512_set1_epi8(high - low));
#elif defined(__aarch64__)
    /* Each byte keeps its own bit, and pairwise additions gather eight into one. */
    const bytes_t own = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t hits[4];
    EACH(i, 1, 4) hits[i] = (uint8x16_t)((bytes_t)(*(bytes_t *)(p + 16 * i) - low <= (uint8_t)(high - low)) & own);
    uint8x16_t all = vpaddq_u8(vpaddq_u8(hits[0], hits[1]), vpaddq_u8(hits[2], hits[3]));
    return vgetq_lane_u64((uint64x2_t)vpaddq_u8(all, all), 0);
#else
    uint64_t mask = 0;
    EACH(i, WIDTH, 64) {
        bytes_t hit = (bytes_t)(*(bytes_t *)(p + i) - low <= (uint8_t)(high - low));
#if WIDTH == 32
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)hit) << i;
#else
        mask |= (uint64_t)_mm_movemask_epi8((__m128i)hit) << i;
#endif
    }
    return mask;
#endif
}

PRIMITIVE uint64_t bytes_among(const uint8_t *p, const char *set) {
    uint8_t hits[64] __attribute__((aligned(64)));
#if WIDTH > 16 || defined(__aarch64__)
    /* A byte's low half picks an entry, and its high half a bit of that. The compiler makes the table. */
    uint64_t first = 0, second = 0;
    _Pragma("GCC unroll 32") for (size_t i = 0; i < __builtin_strlen(set); i++) {
        uint64_t bit = 1ULL << (8 * (set[i] & 7) + (set[i] >> 4));
        first |= set[i] & 8 ? 0 : bit;
        second |= set[i] & 8 ? bit : 0;
    }
    const uint64_t bits = 0x8040201008040201;
#endif
#if WIDTH == 64
    (void)hits;
    __m512i v = _mm512_loadu_si512(p), table = _mm512_set4_epi64(second, first, second, first);
    __m512i high = _mm512_srli_epi16(v, 4) & _mm512_set1_epi8(7);
    return _mm512_test_epi8_mask(_mm512_shuffle_epi8(table, v), _mm512_shuffle_epi8(_mm512_set1_epi64(bits), high));
#else
    EACH(i, WIDTH, 64) {
        bytes_t v = *(bytes_t *)(p + i), found = {0};
#if WIDTH == 32
        found = (bytes_t)(_mm256_shuffle_epi8(_mm256_set_epi64x(second, first, second, first), (__m256i)v) &
                          _mm256_shuffle_epi8(_mm256_set1_epi64x(bits), (__m256i)(v >> 4)));
#elif defined(__aarch64__)
        found = (bytes_t)(vqtbl1q_u8((uint8x16_t)(uint64x2_t){first, second}, (uint8x16_t)(v & 15)) &
                          vqtbl1q_u8((uint8x16_t)(uint64x2_t){bits, 0}, (uint8x16_t)(v >> 4)));
#else
        _Pragma("GCC unroll 32") for (size_t j = 0; j < __builtin_strlen(set); j++) found |= (bytes_t)(v == (uint8_t)set[j]);
#endif
        *(bytes_t *)(hits + i) = found;
    }
    return ~bytes_between(hits, 0, 0);
#endif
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
#define PLACES1(m) PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
#define PLACES4(m) PLACES1(m), PLACES1(m + 1), PLACES1(m + 2), PLACES1(m + 3)
#define PLACES16(m) PLACES4(m), PLACES4(m + 4), PLACES4(m + 8), PLACES4(m + 12)
#define PLACES64(m) PLACES16(m), PLACES16(m + 16), PLACES16(m + 32), PLACES16(m + 48)
static const uint64_t PLACES[256] __attribute__((unused)) = {PLACES64(0), PLACES64(64), PLACES64(128), PLACES64(192)};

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
