/* Arithmetic on vectors of bytes: copies, padding, choices and sums. */

#define ADD_BETWEEN(name, type, size)                                                         \
    PRIMITIVE void name(uint8_t *out, const uint8_t *p, uint8_t low, uint8_t high, uint8_t delta) { \
        EACH(i, (int)sizeof(type), size) {                                                    \
            type v = *(type *)(p + i);                                                        \
            *(type *)(out + i) = v + ((type)(v - low <= (uint8_t)(high - low)) & delta);      \
        }                                                                                     \
    }
ADD_BETWEEN(add_between, bytes_t, 64)
ADD_BETWEEN(add_between32, half_t, 32)

PRIMITIVE void copy32(uint8_t *out, const uint8_t *p) {
    EACH(i, HALF, 32) *(half_t *)(out + i) = *(half_t *)(p + i);
}

PRIMITIVE void pad32(uint8_t *out, const uint8_t *p, size_t n) {
    EACH(i, HALF, 32) *(half_t *)(out + i) = *(half_t *)(p + i) | *(half_t *)(RAMP - n + i);
}

PRIMITIVE void pad32_backwards(uint8_t *out, const uint8_t *p, size_t n) {
#if WIDTH == 64
    *(half_t *)out = (half_t)_mm256_mask_loadu_epi8(_mm256_set1_epi8(-1), _bzhi_u32(-1, n), p);
#else
    uint8_t moved[64];
    copy32(moved, p + n - 32);
    pad32(out, moved + 32 - n, n);
#endif
}

typedef uint64_t quads_t __attribute__((vector_size(HALF)));

/* The first n of 32 bytes, added up into the lanes. */
PRIMITIVE quads_t partial_sums(const uint8_t *p, size_t n) {
    quads_t sums = {0};
    EACH(i, HALF, 32) {
        half_t kept = *(half_t *)(p + i) & ~*(half_t *)(RAMP - n + i);
#if HALF == 32
        sums += (quads_t)_mm256_sad_epu8((__m256i)kept, _mm256_setzero_si256());
#elif defined(__x86_64__)
        sums += (quads_t)_mm_sad_epu8((__m128i)kept, _mm_setzero_si128());
#else
        sums += (quads_t)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)kept)));
#endif
    }
    return sums;
}

PRIMITIVE uint64_t add_lanes(quads_t v) {
#if HALF == 32
    __m128i two = _mm256_castsi256_si128((__m256i)v) + _mm256_extracti128_si256((__m256i)v, 1);
    return (two + _mm_unpackhi_epi64(two, two))[0];
#else
    return v[0] + v[1];
#endif
}

PRIMITIVE uint32_t sum32(const uint8_t *p, size_t n) { return add_lanes(partial_sums(p, n)); }

PRIMITIVE void four_sums(uint16_t *out, const uint8_t *p, const uint32_t *starts, const uint8_t *sizes) {
    quads_t sums = {0};
    EACH(i, 1, 4) sums |= partial_sums(p + starts[i], sizes[i]) << 16 * i;
    uint64_t four = add_lanes(sums);
    memcpy(out, &four, 8);
}

PRIMITIVE bytes_t load_bytes(const uint8_t *p) { return *(const bytes_t *)p; }
PRIMITIVE void store_bytes(uint8_t *out, bytes_t v) { *(bytes_t *)out = v; }

#define FOUR_OF(byte) (byte) * 0x01010101u
static const uint32_t FOURS[256] __attribute__((unused)) = EVERY_BYTE(FOUR_OF);

PRIMITIVE bytes_t all_bytes(uint8_t value) {
#if WIDTH == 32
    /* One load. GCC 12 would build a constant with three instructions, each time that it is used. */
    if (!(__builtin_constant_p(value) && value == 0)) {
        lanes_t all;
        __asm__("vpbroadcastd %1, %0" : "=x"(all) : "m"(FOURS[value]));
        return (bytes_t)all;
    }
#endif
    return (bytes_t){0} + value;
}

/* table[v[i]] for indices under 16, with the table's two halves given as numbers. */
#if WIDTH == 64
#define LOOK_UP16(first, second, v) ((bytes_t)_mm512_shuffle_epi8(_mm512_set4_epi64(second, first, second, first), (__m512i)(v)))
#elif WIDTH == 32
#define LOOK_UP16(first, second, v) ((bytes_t)_mm256_shuffle_epi8(_mm256_set_epi64x(second, first, second, first), (__m256i)(v)))
#elif defined(__aarch64__)
#define LOOK_UP16(first, second, v) ((bytes_t)vqtbl1q_u8((uint8x16_t)(uint64x2_t){first, second}, (uint8x16_t)(v)))
#endif

PRIMITIVE bytes_t if_equal(bytes_t a, bytes_t b, bytes_t yes, bytes_t no) {
#if WIDTH == 64
    return (bytes_t)_mm512_mask_mov_epi8((__m512i)no, _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b), (__m512i)yes);
#elif WIDTH == 32
    return (bytes_t)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)(a == b));
#else
    return no ^ ((no ^ yes) & (bytes_t)(a == b));
#endif
}

PRIMITIVE bytes_t unless_zero(bytes_t guard, bytes_t v) {
#if WIDTH == 64
    return (bytes_t)_mm512_maskz_mov_epi8(_mm512_test_epi8_mask((__m512i)guard, (__m512i)guard), (__m512i)v);
#elif WIDTH == 32
    return (bytes_t)_mm256_sign_epi8((__m256i)v, (__m256i)guard);
#else
    return v & ~(bytes_t)(guard == 0);
#endif
}

PRIMITIVE bytes_t add_clamped(bytes_t a, bytes_t b) {
#if WIDTH == 64
    return (bytes_t)_mm512_adds_epi8((__m512i)a, (__m512i)b);
#elif WIDTH == 32
    return (bytes_t)_mm256_adds_epi8((__m256i)a, (__m256i)b);
#elif defined(__x86_64__)
    return (bytes_t)_mm_adds_epi8((__m128i)a, (__m128i)b);
#else
    return (bytes_t)vqaddq_s8((int8x16_t)a, (int8x16_t)b);
#endif
}

#if WIDTH == 64
#define shifted(before, v, n) \
    ((bytes_t)_mm512_alignr_epi8((__m512i)(v), _mm512_alignr_epi64((__m512i)(v), (__m512i)(before), 6), 16 - (n)))
#define INTERLEAVE(half, a, b) _mm512_unpack##half##_epi8((__m512i)(a), (__m512i)(b))
#elif WIDTH == 32
#define shifted(before, v, n) \
    ((bytes_t)_mm256_alignr_epi8((__m256i)(v), _mm256_permute2x128_si256((__m256i)(before), (__m256i)(v), 0x21), 16 - (n)))
#define INTERLEAVE(half, a, b) _mm256_unpack##half##_epi8((__m256i)(a), (__m256i)(b))
#elif defined(__x86_64__)
#define shifted(before, v, n) ((bytes_t)(_mm_slli_si128((__m128i)(v), n) | _mm_srli_si128((__m128i)(before), 16 - (n))))
#define INTERLEAVE(half, a, b) _mm_unpack##half##_epi8((__m128i)(a), (__m128i)(b))
#else
#define shifted(before, v, n) ((bytes_t)vextq_u8((uint8x16_t)(before), (uint8x16_t)(v), 16 - (n)))
#define INTERLEAVE(half, a, b) zip_##half((uint8x16_t)(a), (uint8x16_t)(b))
#define zip_lo vzip1q_u8
#define zip_hi vzip2q_u8
#endif
