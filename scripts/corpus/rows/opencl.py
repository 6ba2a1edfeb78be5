"""Debian's OpenCL programs, unmodified."""

from ..row import Display, Row
from .piglit import PASSED, PIGLIT

# Only the first run compiles; the next finds the driver's cache.
COLD_BUILD = r"\d+ warnings? generated\.\n"
FIGURES = r"(?<=: )[\d.]+(e[+-]?\d+)?"
# PoCL works out these from the memory and the clock of the moment.
MACHINE = r"(?m)^.*(Global memory size|Max memory allocation|clock freq|Max size for 1D).*\n"

FFMPEG = ("ffmpeg -nostdin -v error -init_hw_device opencl=o:0.0 -filter_hw_device o -f lavfi "
          "-i testsrc2=s=320x240:r=10:d=1 "
          "-vf format=yuv420p,hwupload,unsharp_opencl,hwdownload,format=yuv420p -f md5 -")

# pyopencl writes the kernels, includes its own headers in them, and reads through host arrays.
PYOPENCL = """
import numpy, pyopencl, pyopencl.array, pyopencl.clrandom
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
noise = pyopencl.clrandom.PhiloxGenerator(queue.context, seed=1)
values = pyopencl.array.to_device(queue, numpy.arange(4096, dtype=numpy.float32))
for _ in range(5):
    values = values + noise.uniform(queue, 4096, numpy.float32)
    print(pyopencl.array.sum(values).get())
"""


def row(name: str, command: str, varies: str = "", has_outputs: bool = True) -> Row:
    return Row(name, command, {"POCL_MEMORY_LIMIT": "1"}, Display.NONE,
               varies=f"{varies}|{COLD_BUILD}" if varies else COLD_BUILD, has_outputs=has_outputs)


def piglit_rows() -> list[Row]:
    programs = sorted(path for family in ("api", "custom", "program")
                      for path in (PIGLIT / "bin").glob(f"cl-{family}-*"))
    # Compilers name a new temporary file in each complaint.
    return [Row(f"piglit-{path.name}", str(path), {"PIGLIT_SOURCE_DIR": str(PIGLIT)}, Display.NONE,
                prints=PASSED, varies=rf"tempfile_\w+|{COLD_BUILD}", has_outputs=False,
                optional_in="piglit's OpenCL programs") for path in programs]


def rows() -> list[Row]:
    return [
        row("clinfo", "clinfo", MACHINE, has_outputs=False),
        row("clpeak-latency", "clpeak --kernel-latency", FIGURES, has_outputs=False),
        row("clpeak-transfers", "clpeak --transfer-bandwidth", FIGURES),
        row("ffmpeg-unsharp", FFMPEG),
        row("clfft", "clFFT-client -x 64 -y 16"),
        row("clblast", "clblast_test_xaxpy -q"),
        Row("pyopencl", "/usr/bin/python3 sums.py", {"PYOPENCL_NO_CACHE": "1"}, Display.NONE,
            files={"sums.py": PYOPENCL}),
        *piglit_rows(),
    ]
