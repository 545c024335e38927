"""Describes the machine and the build that a report's figures come from."""
import os
import platform
import re
from pathlib import Path

from context import ROOT
from process import Failure, call


def describe() -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search(r"^model name\s*: (.*)", cpu, re.MULTILINE)
    vectors = next((f", {name}" for flag, name in (("avx512f", "AVX-512"), ("avx2", "AVX2"))
                    if flag in cpu.split()), "")
    if "CCP_ISA" in os.environ:
        vectors += f" (CCP_ISA={os.environ['CCP_ISA']})"
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    version = call("ccp-run", "--version").strip()
    try:
        version += f" ({call('git', '-C', ROOT, 'describe', '--always', '--dirty').strip()})"
    except Failure:
        pass  # not a checkout
    return (f"{model[1] if model else platform.machine()}{vectors}, "
            f"{len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB; "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']}; {version}. "
            f"Load average at the start: {os.getloadavg()[0]:.1f}.")
