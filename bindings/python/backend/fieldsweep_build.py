"""Maturin's build backend, with the native `fieldsweep` command added to the wheel.

Set FIELDSWEEP_PROFILE=dev for a quick, unoptimised build.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]

SCRIPTS = Path("target/wheel-data/scripts")


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    profile = ["--profile", os.environ.get("FIELDSWEEP_PROFILE", "release")]
    build = ["cargo", "build", "--locked", "--bin", "fieldsweep", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(build + profile, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    (command,) = filter(None, (json.loads(message).get("executable") for message in messages))
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    shutil.copy(command, SCRIPTS)
    settings = {"maturin.build-args": maturin.get_maturin_pep517_args(config_settings) + profile}
    return str(maturin.build_wheel(wheel_directory, settings, metadata_directory))


def build_sdist(sdist_directory: str, config_settings: dict[str, Any] | None = None) -> str:
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    return str(maturin.build_sdist(sdist_directory, config_settings))
