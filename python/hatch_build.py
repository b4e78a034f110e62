"""Builds the dcbn program into the wheel, and puts its source into the source distribution.

GOOS and GOARCH choose the platform, and DCBN_VERSION marks a release.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
MODULE = HERE / "module" if (HERE / "module").is_dir() else HERE.parent
"""The Go module: inside a source distribution, and around this folder in a checkout."""
UNRELEASED = "0.3.0.dev0"
VERSION = os.environ.get("DCBN_VERSION", "").removeprefix("v") or UNRELEASED

# The program is static, so one Linux wheel suits every C library. Go needs macOS 12.
PLATFORMS = {
    "linux amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin amd64": "macosx_12_0_x86_64",
    "darwin arm64": "macosx_12_0_arm64",
    "windows amd64": "win_amd64",
    "windows arm64": "win_arm64",
}


def go(*arguments: str) -> str:
    if not shutil.which("go"):
        raise RuntimeError("building dcbn needs Go on the PATH; a release's wheel does not")
    env = os.environ | {"CGO_ENABLED": "0"}
    return subprocess.run(["go", *arguments], cwd=MODULE, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def sources() -> set[Path]:
    """Return the files of the module that the program is built from, on any platform."""
    kinds = ["GoFiles", "SFiles", "IgnoredGoFiles", "IgnoredOtherFiles", "EmbedFiles"]
    listing = go("list", "-deps", "-json=Dir," + ",".join(kinds), "./cmd/dcbn")
    packages = json.loads("[" + listing.replace("}\n{", "},{") + "]")
    files = {Path(package["Dir"], name) for package in packages for kind in kinds for name in package.get(kind, [])}
    return {path for path in files if path.is_relative_to(MODULE)} | {MODULE / "go.mod", MODULE / "go.sum"}


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        if self.target_name == "sdist":
            build_data["force_include"] |= {str(path): f"module/{path.relative_to(MODULE)}" for path in sources()}
            return
        platform = " ".join(go("env", "GOOS", "GOARCH").split())
        name = "dcbn.exe" if platform.startswith("windows") else "dcbn"
        program = os.path.join(self.folder.name, name)
        release = "" if self.metadata.version == UNRELEASED else f"v{self.metadata.version}"
        linker = f"-s -w -X {go('list', '-m').strip()}.version={os.environ.get('DCBN_VERSION', release)}"
        go("build", "-trimpath", "-ldflags", linker, "-o", program, "./cmd/dcbn")

        build_data["shared_scripts"][program] = name
        build_data["force_include"][str(MODULE / "sdk/python/dcbn_plugin")] = "dcbn_plugin"
        build_data["extra_metadata"][str(MODULE / "LICENSE")] = "LICENSE"
        build_data["pure_python"] = False
        if platform in PLATFORMS:
            build_data["tag"] = "py3-none-" + PLATFORMS[platform]
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
