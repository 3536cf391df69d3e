/* Table lookups for a vector of indices. */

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

/* Plain loads beat a gather, real or emulated. The empty asm stops the compiler making one. */
PRIMITIVE void map_wide(volatile uint8_t *out, bytes_t high, bytes_t low, const uint8_t *table) {
    uint16_t index[WIDTH] __attribute__((aligned(WIDTH)));
    store_bytes((uint8_t *)index, (bytes_t)INTERLEAVE(lo, low, high));
    store_bytes((uint8_t *)index + WIDTH, (bytes_t)INTERLEAVE(hi, low, high));
    __asm__("" : "+r"(out), "+m"(index));
    _Pragma("GCC unroll 32") for (int i = 0; i < WIDTH; i += 2) { /* Interleaving works 16 bytes at a time. */
        const volatile uint16_t *two = index + i % 8 + i / 16 * 8 + i % 16 / 8 * (WIDTH / 2);
        *(volatile two_t *)(out + i) = table[two[0]] | table[two[1]] << 8;
    }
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
