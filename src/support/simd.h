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
#define VECTORS (64 / WIDTH)
#define HALF (WIDTH < 32 ? WIDTH : 32)

#define PRIMITIVE static inline __attribute__((always_inline))
#define EACH(i, step, size) _Pragma("GCC unroll 8") for (int i = 0; i < (size); i += (step))

typedef uint8_t bytes_t __attribute__((vector_size(WIDTH), aligned(1), may_alias));
typedef uint8_t half_t __attribute__((vector_size(HALF), aligned(1), may_alias));
typedef uint16_t shorts_t __attribute__((vector_size(WIDTH), aligned(1), may_alias));
typedef uint32_t lanes_t __attribute__((vector_size(WIDTH), aligned(1), may_alias));
typedef uint16_t two_t __attribute__((aligned(1), may_alias));
typedef uint32_t four_t __attribute__((aligned(1), may_alias));

/* A table of f(0) to f(255). */
#define TIMES4(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define TIMES16(f, n) TIMES4(f, n), TIMES4(f, n + 4), TIMES4(f, n + 8), TIMES4(f, n + 12)
#define TIMES64(f, n) TIMES16(f, n), TIMES16(f, n + 16), TIMES16(f, n + 32), TIMES16(f, n + 48)
#define EVERY_BYTE(f) {TIMES64(f, 0), TIMES64(f, 64), TIMES64(f, 128), TIMES64(f, 192)}

/* The 32 bytes at RAMP - n are n zeros, then 0xFF. Up to n = 32 they lie in one cache line. */
#define FF8 255, 255, 255, 255, 255, 255, 255, 255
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

/* GCC drops a call to a function that only prefetches, unless it seems to do more. */
PRIMITIVE void prefetch(const void *p) {
    __builtin_prefetch(p);
    __asm__ volatile("");
}

PRIMITIVE void *exchange(void **place, void *value) {
    return __atomic_exchange_n(place, value, __ATOMIC_ACQ_REL);
}

PRIMITIVE uint64_t low_bits(uint32_t n) {
#if defined(__BMI2__)
    if (!__builtin_constant_p(n)) return _bzhi_u64(~0ULL, n < 64 ? n : 64); /* with no branch */
#endif
    return n >= 64 ? ~0ULL : (1ULL << n) - 1;
}

#include "simd/bytes.h"
#include "simd/masks.h"
#include "simd/products.h"
#include "simd/tables.h"
