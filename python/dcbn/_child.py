"""Runs the dcbn program, and turns its messages into Python's."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from dcbn_plugin.families import Family

_PACKAGE = Path(__file__).resolve().parent


class Error(Exception):
    """A command has failed."""


class UsageError(Error, ValueError):
    """A keyword has a value that the command refuses."""


class DataWarning(UserWarning):
    """Something in the data or the model may make the result mislead."""


@cache
def _installed() -> str:
    """Find the program in the scripts folder of whichever prefix holds this package."""
    scripts, name = ("Scripts", "dcbn.exe") if os.name == "nt" else ("bin", "dcbn")
    for folder in [*(prefix / scripts for prefix in _PACKAGE.parents[:5]), Path(sysconfig.get_path("scripts"))]:
        if (folder / name).is_file():
            return str(folder / name)
    raise Error("the dcbn program is missing; install the package again, or set DCBN_BINARY to the program's path")


def execute(arguments: Sequence[str], families: Sequence[Family], reword: Callable[[str], str]) -> tuple[str, str, Any]:
    """Return what the command prints, its notes, and how it read the data if it did."""
    said: dict[str, list[Any]] = {"note": [], "warning": [], "error": [], "reading": []}
    with _serving(families) as address, tempfile.TemporaryFile() as stdout:
        env = os.environ | {"DCBN_MESSAGES": "json", "DCBN_READING": "1"}
        env |= {"DCBN_PLUGIN_SERVER": address} if address else {}
        command = [env.get("DCBN_BINARY") or _installed(), *(arguments or ["plugin", "check", address])]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, env=env
        ) as child:
            try:
                _listen(child.stderr or [], said, command[1])
                child.wait()
            except BaseException:
                _end(child)
                raise
        stdout.seek(0)
        printed = stdout.read().decode(errors="replace")
    for text in said["warning"]:
        warnings.warn(reword(text), DataWarning, stacklevel=_depth())
    if child.returncode != 0:
        cause = said["error"] or [f"dcbn ended with status {child.returncode}"]
        text = "\n".join([*cause, *said["note"], "" if arguments else printed]).strip()
        raise (UsageError if child.returncode == 2 and said["error"] else Error)(reword(text))
    return printed, reword("\n".join(said["note"])), {k: v for part in said["reading"] for k, v in part.items()}


def _listen(lines: Iterable[bytes], said: dict[str, list[Any]], title: str) -> None:
    with ExitStack() as stack:
        bar = None
        for line in lines:
            text = line.decode(errors="replace").rstrip()
            message = json.loads(text) if re.fullmatch(r'{"kind":.*}', text) else {"kind": "note", "text": text}
            if message["kind"] != "progress":
                said.setdefault(message["kind"], []).append(message.get("reading") or message.get("text", ""))
                continue
            if bar is None:
                bar = stack.enter_context(_bar(title))
            if message["total"] != bar.total or message["done"] < bar.n:
                bar.reset(message["total"])
            bar.update(message["done"] - bar.n)


def _bar(title: str):  # type: ignore[no-untyped-def]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that a notebook lacks widgets, and gets a bar of text
        from tqdm.auto import tqdm
    return tqdm(desc=title, leave=False)


def _end(child: "subprocess.Popen[bytes]") -> None:
    """Give the child time to cancel its Slurm jobs and remove its temporary files."""
    child.terminate()
    try:
        child.communicate(timeout=60)
    finally:
        child.kill()


def _depth() -> int:
    """Return the stack level of the caller's own code."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and Path(frame.f_code.co_filename).resolve().parent == _PACKAGE:
        frame, level = frame.f_back, level + 1
    return level


@contextmanager
def _serving(families: Sequence[Family]) -> Iterator[str]:
    """Serve families from this process, so that a class of a script or a notebook needs no file of its own."""
    if not families:
        yield ""
        return
    from dcbn_plugin.server import listen

    roomy = os.name == "nt" or len(tempfile.gettempdir()) <= 60  # a socket's path may have about 100 bytes
    with tempfile.TemporaryDirectory(dir=None if roomy else "/tmp") as folder:
        server, address = listen(families, folder, min(os.cpu_count() or 1, 4))
        try:
            yield address
        finally:
            server.stop(None).wait(1)
