/* Wine 8 lacks this library, from which Rust programs such as polars take random bytes. */
unsigned char SystemFunction036(void *buffer, unsigned long size); /* RtlGenRandom */

__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long size) {
    return SystemFunction036(buffer, size);
}
