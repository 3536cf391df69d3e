"""Ask the CPU, without loading any kernel, which instruction sets it has."""

cdef extern from "support/cpu.h":
    int cpu_level()


def level():
    return cpu_level()
