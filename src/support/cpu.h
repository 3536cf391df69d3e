/* 0 for any CPU, 1 with AVX2, 2 with AVX-512 VBMI2. */
static int cpu_level(void) {
#if defined(__x86_64__)
#define HAS __builtin_cpu_supports
    if (!(HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt"))) return 0;
    return 1 + (HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") && HAS("avx512vbmi") && HAS("avx512vbmi2"));
#else
    return 0;
#endif
}
