"""Build each NAME.pyx as wordclf_fast._native.NAME, and the kernel once per instruction set."""

import os
import sysconfig
from pathlib import Path

import numpy as np
from Cython.Build import cythonize
from setuptools import Extension, setup

AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
AVX512 = [*AVX2, *(f"-mavx512{part}" for part in ("f", "bw", "dq", "vl", "vbmi", "vbmi2"))]
KERNELS = {"baseline": []}
if sysconfig.get_platform().endswith("x86_64"):
    KERNELS |= {"avx2": AVX2, "avx512": AVX512}
# WORDCLF_ONLY_BUILD=avx2 compiles that kernel alone, which shortens a round of development.
if only := os.environ.get("WORDCLF_ONLY_BUILD"):
    KERNELS = {only: KERNELS[only]}

# WORDCLF_CHECKED=1 turns on bounds checks and the address and undefined-behaviour sanitisers.
CHECKED = bool(os.environ.get("WORDCLF_CHECKED"))
SANITISE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
# Without fused multiply-adds, training rounds alike on every CPU.
FLAGS = ["-ffp-contract=off", *(["-O1", "-g1"] if CHECKED else ["-O3", "-g0"]), *SANITISE]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    module = Extension(
        f"wordclf_fast._native.{name}",
        [source.as_posix()],
        include_dirs=["src", np.get_include()],
        define_macros=[("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=SANITISE,
        depends=["src/support/simd.h"],
    )
    folder = f"build/{'checked' if CHECKED else 'cython'}/{name}"
    return cythonize(
        module, include_path=["src"], build_dir=folder, compiler_directives=DIRECTIVES
    )[0]


modules = []
for path in sorted(Path("src").rglob("*.pyx")):
    if path.stem == "kernel":
        modules += [extension(f"kernel_{build}", path, flags) for build, flags in KERNELS.items()]
    else:
        modules.append(extension(path.stem, path, []))

setup(ext_modules=modules, options={"build_ext": {"parallel": os.cpu_count()}})
