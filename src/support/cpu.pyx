"""Ask the CPU, without loading any kernel, which instruction sets it has."""

from support.simd cimport cpu_level


def level():
    return cpu_level()
