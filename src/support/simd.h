/* SIMD primitives. The compiler's target flags choose each body; simd.pxd says what each does.
 * Nothing here knows about words or models. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "wordclf_fast needs GCC or Clang and a little-endian CPU"
#endif

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__AVX512VBMI2__)
#define WIDTH 64
#elif defined(__AVX2__)
#define WIDTH 32
#else
#define WIDTH 16
#endif
#define HALF (WIDTH < 32 ? WIDTH : 32)

#define PRIMITIVE static inline __attribute__((always_inline))
#define EACH(i, step, size) _Pragma("GCC unroll 8") for (int i = 0; i < (size); i += (step))

typedef uint8_t bytes_t __attribute__((vector_size(WIDTH), aligned(1), may_alias));
typedef uint8_t half_t __attribute__((vector_size(HALF), aligned(1), may_alias));
typedef uint32_t lanes_t __attribute__((vector_size(WIDTH), aligned(1), may_alias));

#define FF8 255, 255, 255, 255, 255, 255, 255, 255
/* The 32 bytes at RAMP - n are n zeros, then 0xFF. Up to n = 32 they lie in one cache line. */
static const uint8_t RAMPS[128] __attribute__((aligned(64))) = {[96] = FF8, FF8, FF8, FF8};
#define RAMP (RAMPS + 96)

PRIMITIVE uint64_t load64(const void *p) {
    uint64_t value;
    memcpy(&value, p, 8);
    return value;
}

PRIMITIVE uint32_t load32(const void *p) {
    uint32_t value;
    memcpy(&value, p, 4);
    return value;
}

PRIMITIVE void *exchange(void **place, void *value) {
    return __atomic_exchange_n(place, value, __ATOMIC_ACQ_REL);
}

PRIMITIVE uint64_t low_bits(uint32_t n) { return n >= 64 ? ~0ULL : (1ULL << n) - 1; }

PRIMITIVE uint64_t fold_product(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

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

PRIMITIVE uint32_t high_bits32(const uint8_t *p) {
#if WIDTH >= 32
    return _mm256_movemask_epi8(*(__m256i_u *)p);
#else
    return bytes_between(p, 128, 255);
#endif
}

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

PRIMITIVE uint32_t narrow32(uint8_t *out, const uint8_t *p, int unit) {
    uint8_t bytes[64] = {0};
    for (int i = 0; i < 32; i++) {
        typedef uint16_t two_t __attribute__((aligned(1), may_alias));
        typedef uint32_t four_t __attribute__((aligned(1), may_alias));
        uint32_t value = unit == 1 ? p[i] : unit == 2 ? ((two_t *)p)[i] : ((four_t *)p)[i];
        bytes[i] = value < 128 ? value : 128;
    }
    copy32(out, bytes);
    return high_bits32(bytes);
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

#if WIDTH >= 32
#define LOWEST_BIT(mask) _tzcnt_u64(mask)
#else
#define LOWEST_BIT(mask) __builtin_ctzll((mask) | 1ULL << 63)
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
#else
    for (int i = 0; i < count; i += 8) EACH(j, 1, 8) {
        ((volatile uint32_t *)out)[i + j] = base + LOWEST_BIT(mask);
        mask &= mask - 1;
    }
#endif
    return count;
}

PRIMITIVE int keep_bytes(uint8_t *out, const uint8_t *p, uint64_t mask) {
    int count = __builtin_popcountll(mask);
#if WIDTH == 64
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(mask, _mm512_loadu_si512(p)));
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
#else
    _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < kept; i++) column[i] = column[rows[i]];
#endif
}

#if WIDTH == 64
PRIMITIVE __m512i fold_product8(__m512i a, __m512i b) {
    __m512i a_high = _mm512_srli_epi64(a, 32), b_high = _mm512_srli_epi64(b, 32);
    __m512i low = _mm512_mul_epu32(a, b);
    __m512i left = _mm512_mul_epu32(a_high, b) + _mm512_srli_epi64(low, 32);
    __m512i right = _mm512_mul_epu32(a, b_high) + _mm512_maskz_mov_epi32(0x5555, left);
    __m512i high = _mm512_mul_epu32(a_high, b_high) + _mm512_srli_epi64(left, 32) + _mm512_srli_epi64(right, 32);
    return high ^ _mm512_mask_shuffle_epi32(low, 0xAAAA, right, _MM_PERM_CCAA);
}
#endif

PRIMITIVE uint64_t fold_padded(const uint8_t *p, size_t n, const uint8_t *key) {
    return fold_product((load64(p) | load64(RAMP - n)) ^ load64(key),
                        (load64(p + 8) | load64(RAMP - n + 8)) ^ load64(key + 8));
}

PRIMITIVE void fold_eight(uint64_t *out, const uint8_t *p, const uint32_t *starts, const uint8_t *sizes, const uint8_t *key) {
#if WIDTH == 64
    /* Four neighbours nearly always lie within 128 bytes, from which one permute pads them all. */
    __m256i first = _mm256_loadu_si256((const __m256i_u *)starts);
    __m256i bases = _mm256_min_epu32(_mm256_shuffle_epi32(first, 0), _mm256_shuffle_epi32(first, 255));
    __m256i offsets = _mm256_sub_epi32(first, bases);
    if (__builtin_expect(!_mm256_cmpgt_epu32_mask(offsets, _mm256_set1_epi32(128 - 16)), 1)) {
        const __m512i row = _mm512_set_epi64(3, 2, 1, 0, 3, 2, 1, 0) * 0x0101010101010101;
        const __m512i place = _mm512_set_epi64(1, 1, 1, 1, 0, 0, 0, 0) * 0x0808080808080808 + 0x0706050403020100;
        __m512i four[2];
        EACH(i, 1, 2) {
            const uint8_t *window = p + (starts[4 * i] < starts[4 * i + 3] ? starts[4 * i] : starts[4 * i + 3]);
            __m512i own = _mm512_permutexvar_epi8(row * 4 + i * 0x1010101010101010, _mm512_castsi256_si512(offsets));
            __m512i size = _mm512_shuffle_epi8(_mm512_set1_epi32(load32(sizes + 4 * i)), row);
            __m512i bytes = _mm512_permutex2var_epi8(_mm512_loadu_si512(window), _mm512_add_epi8(own, place), _mm512_loadu_si512(window + 64));
            four[i] = _mm512_mask_mov_epi8(_mm512_set1_epi8(-1), _mm512_cmplt_epu8_mask(place, size), bytes);
        }
        _mm512_storeu_si512(out, fold_product8(_mm512_shuffle_i64x2(four[0], four[1], 0x44) ^ (long long)load64(key),
                                               _mm512_shuffle_i64x2(four[0], four[1], 0xEE) ^ (long long)load64(key + 8)));
        return;
    }
#endif
    EACH(i, 1, 8) ((volatile uint64_t *)out)[i] = fold_padded(p + starts[i], sizes[i], key);
}

PRIMITIVE uint8_t missing_bits(const uint32_t *words, uint32_t value, const uint32_t *factors) {
#if WIDTH >= 32
    __m256i products = _mm256_mullo_epi32(_mm256_set1_epi32(value), _mm256_loadu_si256((__m256i_u *)factors));
    __m256i bits = _mm256_srlv_epi32(_mm256_loadu_si256((__m256i_u *)words), _mm256_srli_epi32(products, 27));
    return ~_mm256_movemask_ps((__m256)_mm256_slli_epi32(bits, 31));
#elif defined(__x86_64__)
    /* SSE2 has no variable shift, but a float's exponent makes a power of two. */
    __m128i missing = _mm_setzero_si128(), v = _mm_set1_epi32(value);
    EACH(i, 4, 8) {
        __m128i own = _mm_loadu_si128((__m128i_u *)(factors + i));
        __m128i products = (__m128i)_mm_shuffle_ps((__m128)_mm_mul_epu32(v, _mm_unpacklo_epi32(own, own)),
                                                   (__m128)_mm_mul_epu32(v, _mm_unpackhi_epi32(own, own)), 0x88);
        __m128 powers = (__m128)(((lanes_t)products >> 27 << 23) + 0x3F800000);
        __asm__("" : "+x"(powers)); /* 2^31 converts to 0x80000000 at run time, but not when folded. */
        missing |= _mm_andnot_si128(_mm_loadu_si128((__m128i_u *)(words + i)), _mm_cvttps_epi32(powers));
    }
    return _mm_movemask_ps((__m128)_mm_cmpeq_epi32(missing, _mm_setzero_si128())) ^ 15;
#else
    lanes_t all = *(lanes_t *)words >> (*(lanes_t *)factors * value >> 27) &
                  *(lanes_t *)(words + 4) >> (*(lanes_t *)(factors + 4) * value >> 27);
    return vmaxvq_u32((uint32x4_t)(~all & 1));
#endif
}

PRIMITIVE void missing_bits8(uint8_t *out, const uint32_t *words, const uint32_t *starts, const uint64_t *values, const uint32_t *factors) {
#if WIDTH == 64
    const __m512i pair = _mm512_set_epi32(2, 2, 2, 2, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0);
    __m512i own = _mm512_broadcast_i32x8(_mm256_loadu_si256((__m256i_u *)factors)), all = _mm512_loadu_si512(values);
    EACH(i, 2, 8) {
        __m512i value = _mm512_permutexvar_epi32(_mm512_add_epi32(pair, _mm512_set1_epi32(2 * i)), all);
        __m512i two = _mm512_inserti32x8(_mm512_castsi256_si512(_mm256_loadu_si256((__m256i_u *)(words + starts[i]))),
                                         _mm256_loadu_si256((__m256i_u *)(words + starts[i + 1])), 1);
        __m512i bits = _mm512_srlv_epi32(two, _mm512_srli_epi32(_mm512_mullo_epi32(value, own), 27));
        typedef uint16_t two_t __attribute__((aligned(1), may_alias));
        *(volatile two_t *)(out + i) = _mm512_testn_epi32_mask(bits, _mm512_set1_epi32(1));
    }
#else
    EACH(i, 1, 8) ((volatile uint8_t *)out)[i] = missing_bits(words + starts[i], values[i], factors);
#endif
}

PRIMITIVE void map_ascii(uint8_t *p, const uint8_t *table) {
#if WIDTH == 64
    __m512i v = _mm512_loadu_si512(p);
    __m512i mapped = _mm512_permutex2var_epi8(_mm512_loadu_si512(table), v, _mm512_loadu_si512(table + 64));
    _mm512_storeu_si512(p, _mm512_mask_mov_epi8(mapped, _mm512_movepi8_mask(v), ~v));
#elif WIDTH == 32
    EACH(i, 32, 64) {
        /* A shuffle gives 0 for a negative index, so the rows' differences add up to the right row. */
        bytes_t v = *(bytes_t *)(p + i), mapped = (bytes_t)_mm256_max_epi8((__m256i)~v, _mm256_setzero_si256());
        __m256i index = (__m256i)v, above = _mm256_setzero_si256();
        EACH(j, 16, 128) {
            __m256i row = _mm256_broadcastsi128_si256(_mm_loadu_si128((__m128i_u *)(table + j)));
            mapped ^= (bytes_t)_mm256_shuffle_epi8(row ^ above, index);
            index = _mm256_subs_epi8(index, _mm256_set1_epi8(16));
            above = row;
        }
        *(bytes_t *)(p + i) = mapped;
    }
#elif defined(__aarch64__)
    uint8x16x4_t low = vld1q_u8_x4(table), high = vld1q_u8_x4(table + 64);
    EACH(i, 16, 64) { /* An index past a table leaves its lane as it was. */
        bytes_t v = *(bytes_t *)(p + i);
        uint8x16_t mapped = vqtbx4q_u8((uint8x16_t)~v, low, (uint8x16_t)v);
        *(bytes_t *)(p + i) = (bytes_t)vqtbx4q_u8(mapped, high, (uint8x16_t)(v - 64));
    }
#else
    EACH(i, 1, 64) ((volatile uint8_t *)p)[i] = table[p[i]];
#endif
}

PRIMITIVE bytes_t load_bytes(const uint8_t *p) { return *(const bytes_t *)p; }
PRIMITIVE void store_bytes(uint8_t *out, bytes_t v) { *(bytes_t *)out = v; }
PRIMITIVE bytes_t all_bytes(uint8_t value) { return (bytes_t){0} + value; }

PRIMITIVE bytes_t if_equal(bytes_t a, bytes_t b, bytes_t yes, bytes_t no) {
#if WIDTH == 64
    return (bytes_t)_mm512_mask_mov_epi8((__m512i)no, _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b), (__m512i)yes);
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

/* Plain loads beat a gather, real or emulated. The empty asm stops the compiler making one. */
PRIMITIVE void map_wide(volatile uint8_t *out, bytes_t high, bytes_t low, const uint8_t *table) {
    uint16_t index[WIDTH] __attribute__((aligned(WIDTH)));
    store_bytes((uint8_t *)index, (bytes_t)INTERLEAVE(lo, low, high));
    store_bytes((uint8_t *)index + WIDTH, (bytes_t)INTERLEAVE(hi, low, high));
    __asm__("" : "+r"(out), "+m"(index));
    _Pragma("GCC unroll 64") for (int i = 0; i < WIDTH; i++) /* Interleaving works 16 bytes at a time. */
        out[i] = table[((volatile uint16_t *)index)[i % 8 + i / 16 * 8 + i % 16 / 8 * (WIDTH / 2)]];
}

#if WIDTH == 64
PRIMITIVE bytes_t map_bytes(bytes_t v, const uint8_t *table) {
    __m512i half[2];
    EACH(i, 1, 2)
    half[i] = _mm512_permutex2var_epi8(_mm512_loadu_si512(table + 128 * i), (__m512i)v, _mm512_loadu_si512(table + 128 * i + 64));
    return (bytes_t)_mm512_mask_mov_epi8(half[0], _mm512_movepi8_mask((__m512i)v), half[1]);
}
#elif defined(__aarch64__)
PRIMITIVE bytes_t map_bytes(bytes_t v, const uint8_t *table) {
    uint8x16_t found = vqtbl4q_u8(vld1q_u8_x4(table), (uint8x16_t)v);
    EACH(i, 64, 192) found = vqtbx4q_u8(found, vld1q_u8_x4(table + 64 + i), (uint8x16_t)(v - (uint8_t)(64 + i)));
    return (bytes_t)found;
}
#endif

PRIMITIVE void map_sums(uint8_t *out, bytes_t a, bytes_t b, const uint8_t *tables, const uint8_t *sums) {
#if WIDTH == 64 || defined(__aarch64__)
    store_bytes(out, add_clamped(map_bytes(a, tables), map_bytes(b, tables + 256)));
#else
    map_wide(out, a, b, sums);
#endif
}

PRIMITIVE void map_pairs(uint8_t *out, const uint8_t *p, const uint8_t *table, int shift, int rows) {
#if WIDTH == 64
    bytes_t first = *(bytes_t *)p;
    __m512i result = (__m512i)((first << shift) | *(bytes_t *)(p + 1));
    __m512i page = (__m512i)(first >> (7 - shift));
    for (int i = 0; i * 128 < rows << shift; i++) /* Lanes of other pages keep what they hold. */
        result = _mm512_mask2_permutex2var_epi8(_mm512_loadu_si512(table + 128 * i), result,
                                                _mm512_cmpeq_epi8_mask(page, _mm512_set1_epi8(i)),
                                                _mm512_loadu_si512(table + 128 * i + 64));
    _mm512_storeu_si512(out, result);
#else
#if defined(__aarch64__)
    if (shift == 5) { /* Each 64 bytes of the table serve four vectors. */
        bytes_t found[4], page[4];
        EACH(j, 1, 4) {
            found[j] = (load_bytes(p + 16 * j) & 1) << 5 | load_bytes(p + 16 * j + 1);
            page[j] = load_bytes(p + 16 * j) >> 1;
        }
        for (uint8_t i = 0; 2 * i < rows; i++) {
            uint8x16x4_t entries = vld1q_u8_x4(table + 64 * i);
            EACH(j, 1, 4) found[j] = if_equal(page[j], all_bytes(i), (bytes_t)vqtbl4q_u8(entries, (uint8x16_t)found[j]), found[j]);
        }
        EACH(j, 1, 4) store_bytes(out + 16 * j, found[j]);
        return;
    }
#endif
    EACH(i, WIDTH, 64) {
        bytes_t first = load_bytes(p + i);
        map_wide(out + i, first >> (8 - shift), first << shift | load_bytes(p + i + 1), table);
    }
#endif
}

PRIMITIVE uint32_t find_tag(const uint32_t *entries, uint32_t tag, uint32_t ignored) {
    uint32_t found = 1 << 16;
    EACH(i, WIDTH / 4, 16) {
        lanes_t some = *(lanes_t *)(entries + i), hits = (lanes_t)(((some & ~ignored) == tag) | (some == 0));
#if WIDTH == 64
        found |= _mm512_movepi32_mask((__m512i)hits);
#elif WIDTH == 32
        found |= _mm256_movemask_ps((__m256)hits) << i;
#elif defined(__x86_64__)
        found |= _mm_movemask_ps((__m128)hits) << i;
#else
        EACH(j, 1, 4) found |= hits[j] & 1 << (i + j);
#endif
    }
    return __builtin_ctz(found);
}
