"""Installs the peers, and builds the programs that the benchmark runs beside ccp."""
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from context import HERE, ROOT, Bench
from process import Failure, Word, call, say

CHRONO_VERSION = "10.0.0"
OPTIMISE = ("-O3", "-march=native", "-DNDEBUG")


def install(group: str) -> None:
    """Whether that worked shows at the next step: elsewhere than on Debian it may be there already.
    """
    try:
        call(ROOT / ".ci" / "install", group)
    except Failure as failure:
        say(f"installing the packages for {group}: {failure}")


def compile_program(bench: Bench, compiler: str, source: Path, *flags: Word) -> Path:
    """Compiles only if the sources or the command have changed."""
    program, record = bench.output / source.stem, bench.output / f"{source.stem}.recipe"
    command: list[Word] = [compiler, *OPTIMISE, source, "-o", program, *flags]
    recipe = "\n".join([*map(str, command), source.read_text(),
                        *(header.read_text() for header in source.parent.glob("*.h"))])
    if not (program.exists() and record.exists() and record.read_text() == recipe):
        say(f"compiling {source.name}")
        record.unlink(missing_ok=True)
        call(*command)
        record.write_text(recipe)
    return program


def bandwidth(bench: Bench) -> Path:
    return compile_program(bench, "cc", HERE / "bandwidth.c", "-D_GNU_SOURCE")


def bullet(bench: Bench, driver: str = "bullet") -> Path:
    install("bullet")
    flags = call("pkg-config", "--cflags", "--libs", "bullet-float64").split()
    bench.report.notes.append(
        f"Bullet is version {call('pkg-config', '--modversion', 'bullet-float64').strip()}.")
    return compile_program(bench, "g++", HERE / "peers" / f"{driver}.cpp", *flags)


def bullet_contacts(bench: Bench) -> Path:
    return bullet(bench, "bullet_contacts")


def chrono_prefix(bench: Bench) -> Path:
    given = os.environ.get("CHRONO_PREFIX")
    prefix = Path(given).resolve() if given else bench.output / "chrono-prefix"
    if (prefix / "lib" / "libChrono_core.so").exists():
        return prefix
    if given:
        raise Failure("CHRONO_PREFIX names a folder with no lib/libChrono_core.so")
    if not shutil.which("micromamba"):
        raise Failure("install micromamba, or set CHRONO_PREFIX to a conda prefix with "
                      f"conda-forge's chrono={CHRONO_VERSION} and eigen")
    say(f"installing Chrono {CHRONO_VERSION} from conda-forge")
    call("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--override-channels",
         "--channel", "conda-forge", f"chrono={CHRONO_VERSION}", "eigen")
    return prefix


def chrono(bench: Bench, driver: str = "chrono") -> Path:
    prefix = chrono_prefix(bench)
    install("chrono")
    for package in (prefix / "conda-meta").glob("chrono-[0-9]*.json"):
        bench.report.notes.append(f"Chrono is the conda package {package.stem}.")
    includes = ("", "eigen3", "chrono/collision/bullet", "chrono_thirdparty/HACD",
                "chrono_thirdparty/HACDv2")
    return compile_program(
        bench, "g++", HERE / "peers" / f"{driver}.cpp", "-std=c++17", "-fopenmp", "-w",
        "-DCH_IGNORE_DEPRECATED", "-DBT_THREADSAFE", "-DBP_USE_FIXEDPOINT_INT_32",
        # With Eigen's alignment held at 16 bytes, -march=native keeps the packaged library's ABI.
        "-DEIGEN_MAX_ALIGN_BYTES=16", "-DEIGEN_MAX_STATIC_ALIGN_BYTES=16",
        "-DEIGEN_MALLOC_ALREADY_ALIGNED=1", *(f"-I{prefix}/include/{path}" for path in includes),
        f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lChrono_core",
        prefix / "lib" / "libstdc++.so.6")


def chrono_gravel(bench: Bench) -> Path:
    return chrono(bench, "chrono_gravel")


def chrono_fleet(bench: Bench) -> Path:
    return chrono(bench, "chrono_fleet")


def liggghts(bench: Bench) -> Path:
    install("liggghts")
    program = shutil.which("liggghts")
    if not program or not shutil.which("mpirun"):
        raise Failure("liggghts and Open MPI's mpirun are not both installed")
    return Path(program)


def siconos(bench: Bench) -> Path:
    install("siconos")
    flags = call("pkg-config", "--cflags", "--libs", "hdf5").split()
    includes = (f"-I/usr/include/{path}" for path in ("siconos", "siconos/numerics", "suitesparse"))
    return compile_program(bench, "cc", HERE / "peers" / "siconos.c", *includes, *flags,
                           "-lfclib", "-lsiconos_numerics", "-lm")


def peer(bench: Bench, name: str, obtain: Callable[[Bench], Path]) -> Path | None:
    """The peer's program, or None with the reason in the report."""
    if not bench.with_peers:
        return None
    try:
        return obtain(bench)
    except Failure as failure:
        bench.warn(f"{name} cannot be had, so its rows are not measured: {failure}")
        return None
