"""Build each NAME.pyx as wordclf_fast._native.NAME, and the hot ones once per instruction set."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.modified import newer_group

AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
AVX512 = [*AVX2, *(f"-mavx512{part}" for part in ("f", "bw", "dq", "vl", "vbmi", "vbmi2"))]
KERNELS = {"baseline": []}
IS_X86 = sysconfig.get_platform().endswith(("x86_64", "amd64"))
if IS_X86:
    KERNELS |= {"avx2": AVX2, "avx512": AVX512}
# WORDCLF_ONLY_BUILD=avx2 compiles that kernel alone, which shortens a round of development.
if only := os.environ.get("WORDCLF_ONLY_BUILD"):
    KERNELS = {only: KERNELS[only]}

# WORDCLF_CHECKED=1 turns on bounds checks and the address and undefined-behaviour sanitisers.
CHECKED = bool(os.environ.get("WORDCLF_CHECKED"))
SANITISE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
# Without fused multiply-adds, training rounds alike on every CPU.
FLAGS = ["-ffp-contract=off", *(["-O1", "-g1"] if CHECKED else ["-O3", "-g0"]), *SANITISE]
# A kernel is one large unit, in which GCC would stop inlining even tiny functions.
INLINING = ["--param=inline-unit-growth=400", "--param=large-function-growth=1000"]
if CHECKED or sys.platform != "linux" or "clang" in os.getenv("CC", ""):
    INLINING = []
HEADERS = sorted(path.as_posix() for path in Path("src").rglob("*.h"))
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
    "freethreading_compatible": True,
}


class BuildOnWindows(build_ext):
    """MSVC lacks the kernel's vector types. So use the Clang that comes with Zig, or else CC."""

    def build_extension(self, module: Extension) -> None:
        target = Path(self.get_ext_fullpath(module.name))
        if not (self.force or newer_group(module.sources + module.depends, target)):
            return
        system = f"{'x86_64' if IS_X86 else 'aarch64'}-windows-gnu"
        zig = [sys.executable, "-m", "ziglang", "cc", "-target", system]
        compiler = [part.strip('"') for part in shlex.split(os.getenv("CC", ""), posix=False)]
        # Python's headers define MS_WIN64 only for MSVC, and leave Py_GIL_DISABLED to the build.
        macros = [*module.define_macros, ("NDEBUG", 1), ("MS_WIN64", "")]
        library = f"python{sysconfig.get_config_var('py_version_nodot')}"
        if sysconfig.get_config_var("Py_GIL_DISABLED"):
            macros.append(("Py_GIL_DISABLED", 1))
            library += "t"
        linked = Path(self.build_temp, target.name)  # the linker leaves other files beside it
        for folder in linked.parent, target.parent:
            folder.mkdir(parents=True, exist_ok=True)
        command = [
            *(compiler or zig),
            *("-shared", "-fwrapv", *module.extra_compile_args),
            *(f"-D{name}={value}" for name, value in macros),
            *(f"-I{folder}" for folder in module.include_dirs + self.include_dirs),
            *(*module.sources, "-o", linked),
            *(f"-L{Path(sys.base_prefix, 'libs')}", f"-l{library}"),
        ]
        subprocess.run(command, check=True)
        self.copy_file(linked, target)


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    module = Extension(
        f"wordclf_fast._native.{name}",
        [source.as_posix()],
        include_dirs=["src", np.get_include()],
        define_macros=[("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION")],
        extra_compile_args=FLAGS + flags,
        extra_link_args=SANITISE,
        depends=HEADERS,
    )
    folder = f"build/{'checked' if CHECKED else 'cython'}/{name}"
    return cythonize(
        module, include_path=["src"], build_dir=folder, compiler_directives=DIRECTIVES
    )[0]


modules = []
for path in sorted(Path("src").rglob("*.pyx")):
    if path.stem in ("kernel", "detector"):
        for build, flags in KERNELS.items():
            modules.append(extension(f"{path.stem}_{build}", path, flags + INLINING))
    else:
        modules.append(extension(path.stem, path, []))

setup(
    ext_modules=modules,
    cmdclass={"build_ext": BuildOnWindows if os.name == "nt" else build_ext},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
