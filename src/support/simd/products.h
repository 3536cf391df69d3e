/* The multiplications of hashes, and of tests against a filter's bits. */

PRIMITIVE uint64_t fold_product(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#if WIDTH >= 32
typedef uint64_t longs_t __attribute__((vector_size(WIDTH), aligned(1), may_alias));
#if WIDTH == 64
#define LOW_PRODUCTS(a, b) ((longs_t)_mm512_mul_epu32((__m512i)(a), (__m512i)(b)))
#define JOIN_LOWS(a, b) ((longs_t)_mm512_mask_shuffle_epi32((__m512i)(a), 0xAAAA, (__m512i)(b), _MM_PERM_CCAA))
#else
#define LOW_PRODUCTS(a, b) ((longs_t)_mm256_mul_epu32((__m256i)(a), (__m256i)(b)))
#define JOIN_LOWS(a, b) ((longs_t)_mm256_blend_epi32((__m256i)(a), (__m256i)((b) << 32), 0xAA))
#endif

PRIMITIVE longs_t fold_products(longs_t a, longs_t b) {
    longs_t low = LOW_PRODUCTS(a, b);
    longs_t left = LOW_PRODUCTS(a >> 32, b) + (low >> 32);
    longs_t right = LOW_PRODUCTS(a, b >> 32) + (left & 0xFFFFFFFF);
    return (LOW_PRODUCTS(a >> 32, b >> 32) + (left >> 32) + (right >> 32)) ^ JOIN_LOWS(low, right);
}
#endif

PRIMITIVE uint64_t fold_padded(const uint8_t *p, size_t n, const uint8_t *key) {
    return fold_product((load64(p) | load64(RAMP - n)) ^ load64(key),
                        (load64(p + 8) | load64(RAMP - n + 8)) ^ load64(key + 8));
}

PRIMITIVE void fold_eight(uint64_t *out, const uint8_t *p, const uint32_t *starts, const uint8_t *sizes, const uint8_t *key) {
#if WIDTH == 64
    const __m512i row = _mm512_set_epi64(3, 3, 2, 2, 1, 1, 0, 0) * 0x0101010101010101;
    const __m512i place = _mm512_set_epi64(1, 0, 1, 0, 1, 0, 1, 0) * 0x0808080808080808 + 0x0706050403020100;
    const __m512i even = _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0);
    __m512i four[2];
    __m256i first = _mm256_loadu_si256((const __m256i_u *)starts);
    __m256i offsets = _mm256_sub_epi32(first, _mm256_min_epu32(_mm256_shuffle_epi32(first, 0), _mm256_shuffle_epi32(first, 255)));
    /* Four neighbours nearly always lie within 128 bytes, from which one permute takes them all. */
    if (__builtin_expect(!_mm256_cmpgt_epu32_mask(offsets, _mm256_set1_epi32(128 - 16)), 1)) EACH(i, 1, 2) {
        const uint8_t *window = p + (starts[4 * i] < starts[4 * i + 3] ? starts[4 * i] : starts[4 * i + 3]);
        __m512i own = _mm512_permutexvar_epi8(row * 4 + i * 0x1010101010101010, _mm512_castsi256_si512(offsets));
        four[i] = _mm512_permutex2var_epi8(_mm512_loadu_si512(window), _mm512_add_epi8(own, place), _mm512_loadu_si512(window + 64));
    } else EACH(i, 1, 2) {
        four[i] = _mm512_castsi128_si512(*(__m128i_u *)(p + starts[4 * i]));
        four[i] = _mm512_inserti32x4(four[i], *(__m128i_u *)(p + starts[4 * i + 1]), 1);
        four[i] = _mm512_inserti32x4(four[i], *(__m128i_u *)(p + starts[4 * i + 2]), 2);
        four[i] = _mm512_inserti32x4(four[i], *(__m128i_u *)(p + starts[4 * i + 3]), 3);
    }
    EACH(i, 1, 2) {
        __m512i size = _mm512_shuffle_epi8(_mm512_set1_epi32(load32(sizes + 4 * i)), row);
        four[i] = _mm512_mask_mov_epi8(_mm512_set1_epi8(-1), _mm512_cmplt_epu8_mask(place, size), four[i]);
    }
    *(longs_t *)out = fold_products((longs_t)_mm512_permutex2var_epi64(four[0], even, four[1]) ^ load64(key),
                                    (longs_t)_mm512_permutex2var_epi64(four[0], even + 1, four[1]) ^ load64(key + 8));
#elif WIDTH == 32
    const __m256i row = _mm256_set_epi64x(2, 2, 0, 0) * 0x0101010101010101;
    const __m256i place = _mm256_set_epi64x(1, 0, 1, 0) * 0x0808080808080808 + 0x0807060504030201;
    EACH(i, 4, 8) {
        __m256i two[2];
        EACH(j, 1, 2) {
            __m256i size = _mm256_shuffle_epi8(_mm256_set1_epi32(load32(sizes + i)), row + j * 0x0101010101010101);
            two[j] = _mm256_loadu2_m128i((__m128i_u *)(p + starts[i + j + 2]), (__m128i_u *)(p + starts[i + j])) | _mm256_cmpgt_epi8(place, size);
        }
        *(longs_t *)(out + i) = fold_products((longs_t)_mm256_unpacklo_epi64(two[0], two[1]) ^ load64(key),
                                              (longs_t)_mm256_unpackhi_epi64(two[0], two[1]) ^ load64(key + 8));
    }
#else
    EACH(i, 1, 8) ((volatile uint64_t *)out)[i] = fold_padded(p + starts[i], sizes[i], key);
#endif
}

typedef uint32_t words_t __attribute__((vector_size(HALF), aligned(1), may_alias));

/* The bits that eight words lack, ORed into the lanes. */
PRIMITIVE words_t lacking(const uint32_t *words, uint32_t value, const uint32_t *factors) {
    words_t missing = {0};
    EACH(i, HALF / 4, 8) {
#if HALF == 32 || !defined(__x86_64__)
        words_t wanted = ((words_t){0} + 1) << (*(words_t *)(factors + i) * value >> 27);
#else
        /* SSE2 has no variable shift, but a float's exponent makes a power of two. */
        __m128i own = _mm_loadu_si128((__m128i_u *)(factors + i)), v = _mm_set1_epi32(value);
        words_t products = (words_t)_mm_shuffle_ps((__m128)_mm_mul_epu32(v, _mm_unpacklo_epi32(own, own)),
                                                   (__m128)_mm_mul_epu32(v, _mm_unpackhi_epi32(own, own)), 0x88);
        __m128 powers = (__m128)((products >> 27 << 23) + 0x3F800000);
        __asm__("" : "+x"(powers)); /* 2^31 converts to 0x80000000 at run time, but not when folded. */
        words_t wanted = (words_t)_mm_cvttps_epi32(powers);
#endif
        missing |= wanted & ~*(words_t *)(words + i);
    }
    return missing;
}

PRIMITIVE uint8_t missing_bits(const uint32_t *words, uint32_t value, const uint32_t *factors) {
    words_t missing = lacking(words, value, factors);
#if HALF == 32
    return !_mm256_testz_si256((__m256i)missing, (__m256i)missing);
#elif defined(__x86_64__)
    return _mm_movemask_ps((__m128)(missing == 0)) ^ 15;
#else
    return vmaxvq_u32((uint32x4_t)missing) != 0;
#endif
}

/* Halve each 32-bit lane of two vectors, keeping whether it is 0. It works 16 bytes at a time. */
#if HALF == 32
#define NARROW(a, b) ((words_t)_mm256_packs_epi32((__m256i)(a), (__m256i)(b)))
#elif defined(__x86_64__)
#define NARROW(a, b) ((words_t)_mm_packs_epi32((__m128i)(a), (__m128i)(b)))
#else
#define NARROW(a, b) ((words_t)vpmaxq_u16((uint16x8_t)(a), (uint16x8_t)(b)))
#endif

PRIMITIVE void missing_bits8(uint8_t *out, const uint32_t *words, const uint32_t *starts, const uint64_t *values, const uint32_t *factors) {
#if WIDTH == 64
    const __m512i pair = _mm512_set_epi32(2, 2, 2, 2, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0);
    __m512i own = _mm512_broadcast_i32x8(_mm256_loadu_si256((__m256i_u *)factors)), all = _mm512_loadu_si512(values);
    EACH(i, 2, 8) {
        __m512i value = _mm512_permutexvar_epi32(_mm512_add_epi32(pair, _mm512_set1_epi32(2 * i)), all);
        __m512i two = _mm512_inserti32x8(_mm512_castsi256_si512(_mm256_loadu_si256((__m256i_u *)(words + starts[i]))),
                                         _mm256_loadu_si256((__m256i_u *)(words + starts[i + 1])), 1);
        __m512i bits = _mm512_srlv_epi32(two, _mm512_srli_epi32(_mm512_mullo_epi32(value, own), 27));
        *(volatile two_t *)(out + i) = _mm512_testn_epi32_mask(bits, _mm512_set1_epi32(1));
    }
#else
    words_t two[4];
    EACH(i, 2, 8) two[i / 2] = NARROW(lacking(words + starts[i], values[i], factors), lacking(words + starts[i + 1], values[i + 1], factors));
    words_t all = NARROW(NARROW(two[0], two[1]), NARROW(two[2], two[3]));
#if HALF == 32
    __m128i each = _mm256_castsi256_si128((__m256i)all) | _mm256_extracti128_si256((__m256i)all, 1);
    _mm_storel_epi64((__m128i_u *)out, _mm_packs_epi16(each, each));
#elif defined(__x86_64__)
    _mm_storel_epi64((__m128i_u *)out, _mm_packs_epi16((__m128i)all, (__m128i)all));
#else
    vst1_u8(out, vqmovn_u16((uint16x8_t)all));
#endif
#endif
}

/* 64 sums of 16 bits. Each lane of `both` adds up two neighbouring bytes as one number, and
 * `upper` the second alone, so no byte needs widening until the end. */
typedef struct { shorts_t both[64 / WIDTH], upper[64 / WIDTH]; } row_sums_t;

PRIMITIVE row_sums_t no_rows(void) { return (row_sums_t){0}; }

PRIMITIVE void add_row(row_sums_t *sums, const uint8_t *p, uint16_t factor) {
    EACH(i, 1, 64 / WIDTH) {
        shorts_t products = ((const shorts_t *)p)[i] * factor;
        sums->both[i] += products;
        sums->upper[i] += products >> 8;
    }
}

PRIMITIVE void store_row_sums(uint16_t *out, row_sums_t sums) {
    uint16_t lower[32], upper[32];
    EACH(i, 1, 64 / WIDTH) {
        ((shorts_t *)lower)[i] = sums.both[i] - (sums.upper[i] << 8);
        ((shorts_t *)upper)[i] = sums.upper[i];
    }
    for (int i = 0; i < 32; i++) out[2 * i] = lower[i], out[2 * i + 1] = upper[i];
}
