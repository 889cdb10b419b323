"""Python for the browser: fetch its pinned parts once, and tell a site where to find them."""

import base64
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from ppilib.errors import BookError
from ppilib.folders import is_offline, runtime_folder
from ppilib.publish.sources import LIBRARY

CDN = "https://cdn.jsdelivr.net/npm/"
PYODIDE, ACE = "pyodide@314.0.8", "ace-builds@1.45.2"
#: The files that a page needs from each npm package.
PACKAGES = {
    PYODIDE: (
        "pyodide.mjs",
        "pyodide.asm.mjs",
        "pyodide.asm.wasm",
        "pyodide-lock.json",
        "python_stdlib.zip",
        "package.json",
    ),
    ACE: ("src-min-noconflict/ace.js", "src-min-noconflict/mode-python.js", "LICENSE"),
}
# NumPy's wheel must be the one for this Pyodide's Python and platform.
_NUMPY, _PYTHON, _PLATFORM = "2.6.0", "314", "pyemscripten_2026_0_wasm32"
NUMPY_WHEEL = f"numpy-{_NUMPY}-cp{_PYTHON}-cp{_PYTHON}-{_PLATFORM}.whl"


def has(part: str) -> bool:
    """Whether NumPy's wheel or an npm package has been fetched."""
    return (runtime_folder() / part).exists()


def fetch_numpy() -> None:
    """Put NumPy's WebAssembly wheel into the runtime folder, through pip."""
    if has(NUMPY_WHEEL):
        return
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check"]
    target = ["--only-binary=:all:", "--python-version", _PYTHON, "--platform", _PLATFORM]
    command = [*pip, "--retries=0", "--timeout=5", "--no-deps", *target, f"numpy=={_NUMPY}"]
    with _scratch(NUMPY_WHEEL) as scratch:
        _download(NUMPY_WHEEL, command, scratch)
        Path(scratch, NUMPY_WHEEL).replace(runtime_folder() / NUMPY_WHEEL)


def fetch_runtime() -> None:
    """Put NumPy, Pyodide and the editor into the runtime folder, through pip and npm."""
    fetch_numpy()
    for package, files in PACKAGES.items():
        if has(package):
            continue
        with _scratch(package) as scratch:
            npm = shutil.which("npm")
            if npm is None:
                raise BookError(f"fetching {package} needs npm, which comes with Node.js")
            _download(package, [npm, "pack", "--fetch-retries=0", package], scratch)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                for file in files:
                    path = Path(scratch, package, file)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    member = archive.extractfile(f"package/{file}")
                    assert member is not None
                    path.write_bytes(member.read())
            Path(scratch, package).rename(runtime_folder() / package)


def add_runtime(site: Path, *, self_contained: bool = False) -> None:
    """Give a site NumPy, if it was fetched, and the addresses of the rest, or the rest itself."""
    folder = site / "runtime"
    folder.mkdir(parents=True, exist_ok=True)
    if has(NUMPY_WHEEL):
        wheel = Path(shutil.copy(runtime_folder() / NUMPY_WHEEL, folder))
        # A page opened from a file may load scripts, but may not fetch the wheel.
        encoded = base64.b64encode(wheel.read_bytes()).decode()
        (folder / "numpy.js").write_text(f'window.NUMPY_WHEEL = "{encoded}";', encoding="ascii")
    if self_contained:
        for package in PACKAGES:
            shutil.copytree(runtime_folder() / package, folder / package, dirs_exist_ok=True)
    home = "" if self_contained else CDN
    settings = {
        "pyodide": f"{home}{PYODIDE}/",
        "ace": f"{home}{ACE}/src-min-noconflict/",
        "numpy": NUMPY_WHEEL if has(NUMPY_WHEEL) else None,
        "modules": {
            name: (LIBRARY / path).read_text(encoding="utf-8")
            for name, path in (("exercises", "exercises.py"), ("attempt", "publish/attempt.py"))
        },
    }
    script = f"window.RUNTIME = {json.dumps(settings)};"
    (folder / "settings.js").write_text(script, encoding="ascii")


def _scratch(part: str) -> tempfile.TemporaryDirectory[str]:
    """A folder to download into, so that an interruption leaves no half of a part."""
    if is_offline():
        raise BookError(f"{part} is missing and PPILIB_OFFLINE forbids downloads")
    runtime_folder().mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(dir=runtime_folder(), prefix=".fetching-")


def _download(part: str, command: list[str], folder: str) -> None:
    log = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    if log.returncode:
        lines = log.stderr.strip().splitlines()
        raise BookError(f"{part} could not be fetched: {lines[-1] if lines else 'no reason given'}")
