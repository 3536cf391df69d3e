/* __builtin_cpu_supports would need the compiler's runtime to have started, which in a DLL on
 * Windows it has not. */
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#define HAS_ALL(found, wanted) (((found) & (wanted)) == (wanted))

/* 0 for any CPU, 1 with AVX2, 2 with AVX-512 VBMI2. */
static int cpu_level(void) {
#if defined(__x86_64__)
    /* The registers that the system saves when it switches threads, as bits of XCR0. */
    const unsigned ymm = 0x06, zmm = 0xE0;
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !HAS_ALL(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d)) return 0;
    if (!HAS_ALL(saved, ymm) || !HAS_ALL(b, bit_AVX2 | bit_BMI | bit_BMI2)) return 0;
    return 1 + (HAS_ALL(saved, zmm) && HAS_ALL(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) &&
                HAS_ALL(c, bit_AVX512VBMI | bit_AVX512VBMI2));
#else
    return 0;
#endif
}
