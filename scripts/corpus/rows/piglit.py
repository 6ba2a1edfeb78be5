"""Piglit's GLES programs, with the arguments that its own profile gives them."""

import ast
import gzip
import re
import shlex
import sysconfig
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from ..row import Row

PIGLIT = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH")) / "piglit"
# A program that skips itself exits with 0 too.
PASSED = 'PIGLIT: {"result": "pass" }'
# Mesa gives a newer version than an app asks for, and this one then skips itself.
SETTINGS = {"invalid-es3-queries_gles2": {"MESA_GLES_VERSION_OVERRIDE": "2.0"}}


def command_lines(profile: str) -> list[list[str]]:
    """Nothing where piglit is not installed, so that the quick rows do not need it."""
    path = PIGLIT / "tests" / f"{profile}.xml.gz"
    if not path.exists():
        return []
    with gzip.open(path) as file:
        options = ElementTree.parse(file).iterfind("Test/option[@name='command']")
        return [ast.literal_eval(option.attrib["value"]) for option in options]


def row(program: str, *arguments: str) -> Row:
    located = [str(PIGLIT / "tests" / word) if "/" in word else word for word in arguments]
    return Row(re.sub(r"[^\w.]+", "-", " ".join(["piglit", program, *arguments])),
               shlex.join([str(PIGLIT / "bin" / program), *located, "-auto"]),
               {"PIGLIT_PLATFORM": "x11_egl", "PIGLIT_SOURCE_DIR": str(PIGLIT),
                **SETTINGS.get(program, {})},
               prints=PASSED, has_outputs=False, optional_in="piglit's GLES programs")


def rows() -> list[Row]:
    return [row(*words) for words in command_lines("opengl")
            if words[0].endswith(("_gles2", "_gles3"))]
