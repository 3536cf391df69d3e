import os
import subprocess
import sys

import pytest
from conftest import ROOT, run_python

from wordclf_fast._native import BUILD, BUILDS


@pytest.mark.parametrize("build", [build for build in BUILDS if build != BUILD])
def test_other_builds_pass_the_kernel_tests(build):
    environment = {**os.environ, "WORDCLF_BUILD": build}
    chosen = run_python(
        "from wordclf_fast._native import kernel; print(kernel.__name__)", env=environment
    )
    assert chosen.stdout.strip().endswith(build)
    command = [sys.executable, "-m", "pytest", "-q", "-m", "kernel", "-p", "no:cacheprovider"]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:]


def test_an_unknown_build_is_refused():
    done = run_python(
        "import wordclf_fast as wf; wf.load()", env={**os.environ, "WORDCLF_BUILD": "mmx"}
    )
    assert f"WORDCLF_BUILD is 'mmx', but this CPU runs only {BUILDS[0]}" in done.stderr


def test_a_first_answer_imports_no_optional_library():
    done = run_python("import sys, wordclf_fast as wf; wf.is_word('a'); print(*sys.modules)")
    loaded = set(done.stdout.split())
    assert "wordclf_fast.classifier" in loaded
    assert not loaded & {"nanoarrow", "tqdm", "scipy", "matplotlib", "wordclf_fast.training"}
