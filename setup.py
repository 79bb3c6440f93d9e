"""Puts the engine's library and command into the wheel, and the page if this checkout has built it."""

import os
import re
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

VERSION = re.search(r'PIPESCOPE_VERSION "(.*)"', Path("engine/include/pipescope.h").read_text("utf-8"))[1]
LIBRARY, PROGRAM, PAGE = "build/lib/libpipescope.so.0", "build/pipescope", "build/index.html"


def setting(name):
    """The words of a variable, from the environment or the makefiles."""
    rules = "".join(path.read_text("utf-8") for path in Path("wasm-build/mk").glob("*.mk"))
    found = re.search(rf"^{name} [:?]= ((?:.*\\\n)*.*)", rules, re.MULTILINE)
    return shlex.split(os.environ.get(name, found[1].replace("\\\n", "") if found else ""))


def native_command():
    compiler = setting("CC") or ["cc" if shutil.which("cc") else "gcc"]
    if not shutil.which(compiler[0]):
        raise SystemExit(f"Pipescope needs a C compiler, and there is no {compiler[0]}. Install GCC 7.5 or later.")
    return [*compiler, *setting("NATIVE_FLAGS"), *setting("CPPFLAGS"), *setting("CFLAGS")]


def system_libraries():
    trial = ["wasm-build/system/usable", *native_command(), *setting("LDFLAGS")]
    return os.environ.get("SYSTEM_LIBRARIES", subprocess.check_output(trial, text=True)).split()


def third_party_sources(folder, names):
    path = Path(*setting(folder))
    if not path.exists():
        subprocess.check_call(["wasm-build/get-source", path])
    return [path / f"{name}.c" for name in names]


def build_without_make():
    """The native rules of wasm-build/mk, with their settings, for a host that has only a compiler."""
    command, system = native_command(), system_libraries()
    others = [] if "cjson" in system else third_party_sources("CJSON_DIR", ["cJSON"])
    others += [] if "z" in system else third_party_sources("ZLIB_DIR", setting("ZLIB_PARTS"))
    includes = dict.fromkeys([*(path.parent for path in others), "wasm-build/system"])
    flags = [*setting("LANGUAGE_FLAGS"), *(f"-isystem{path}" for path in includes)]
    registries = {part: Path(f"build/generated/{part}_registry.c") for part in ("api", "cli")}
    for part, path in registries.items():
        subprocess.check_call(["wasm-build/list-parts", path, *setting(f"{part.upper()}_PARTS")])
    ours = [path for path in sorted(Path("engine").rglob("*.c")) if path.parts[1] != "tests"]
    library = [*(path for path in ours if path.parts[1] != "cli"), registries["api"], *others]
    sources = [*ours, *registries.values(), *others]
    objects = {path: f"build/python/objects/{index}.o" for index, path in enumerate(sources)}

    def compile_source(path):
        own = ["-w"] if path in others else [*(setting("VALUES_FLAGS") if "values" in path.parts[:2] else []), *flags]
        subprocess.check_call([*command, *own, "-c", path, "-o", objects[path]])

    for folder in ("build/python/objects", "build/lib"):
        os.makedirs(folder, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_source, sources))
    libraries = [*setting("LDFLAGS"), *(f"-l{name}" for name in system), "-lm"]
    # Symbolic, so that our calls do not go to another library's zlib or cJSON.
    shared = ["-shared", "-Wl,-Bsymbolic", *(objects[path] for path in library)]
    subprocess.check_call([*command, *shared, *libraries, "-o", LIBRARY])
    subprocess.check_call([*command, *objects.values(), *libraries, "-o", PROGRAM])


class BuildWithEngine(build_py):
    def run(self):
        super().run()
        has_page = Path(PAGE).exists()
        if shutil.which("make"):
            unnested = {name: value for name, value in os.environ.items() if name != "MAKELEVEL"}
            subprocess.check_call(["make", LIBRARY, PROGRAM], env=unnested)
            # A page is brought up to date or left out. None is begun, since that takes minutes and npm.
            has_page = has_page and subprocess.call(["make", PAGE], env=unnested) == 0
        else:
            build_without_make()
        built = Path("engine/python" if self.editable_mode else self.build_lib, "pipescope/built")
        shutil.rmtree(built, ignore_errors=True)
        built.mkdir(parents=True)
        (built / "version").write_text(VERSION)
        shutil.copy(LIBRARY, built / "libpipescope.so")
        shutil.copy(PROGRAM, built)
        if has_page:
            shutil.copy(PAGE, built)


class ForOnePlatform(Distribution):
    def has_ext_modules(self):
        return True


class ForAnyPython(bdist_wheel):
    def get_tag(self):
        return "py3", "none", super().get_tag()[2]


os.makedirs("build/python", exist_ok=True)
setup(
    version=VERSION,
    distclass=ForOnePlatform,
    cmdclass={"build_py": BuildWithEngine, "bdist_wheel": ForAnyPython},
    options={"build": {"build_base": "build/python"}},
)
