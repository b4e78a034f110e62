"""The handshake, the gRPC server and the framing of messages."""

import json
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise
from typing import NoReturn

import grpc
import numpy as np
from numpy.typing import ArrayLike

from . import dcbn_plugin_pb2 as wire
from .families import Family
from .methods import answer, describe
from .numeric import Array

_VERSION = 1
_FRAME_BYTES = 1 << 20


def _receive(first: wire.Frame, frames: Iterator[wire.Frame]) -> list[Array]:
    ends = [0, *accumulate(first.head.lengths)]
    parts = [first.data]
    left = 8 * ends[-1] - len(parts[0])
    while left > 0:
        parts.append(next(frames).data)
        left -= len(parts[-1])
    values = np.frombuffer(b"".join(parts), dtype="<f8")
    return [values[start:end] for start, end in pairwise(ends)]


def _send(arrays: Sequence[ArrayLike], text: object = None, streams: int = 0) -> list[wire.Frame]:
    columns = [np.asarray(array, dtype="<f8") for array in arrays]
    data = b"".join(column.tobytes() for column in columns)
    head = wire.Head(json=json.dumps(text).encode(), lengths=[column.size for column in columns], streams=streams)
    return [
        wire.Frame(head=None if at else head, data=data[at : at + _FRAME_BYTES])
        for at in range(0, max(len(data), 1), _FRAME_BYTES)
    ]


def _health() -> grpc.GenericRpcHandler:
    """Return grpc.health.v1.Health, which go-plugin requires. Its two messages have one field each."""
    anything, plugin, serving = b"", b"\x0a\x06plugin", b"\x08\x01"

    def check(request: bytes, context: grpc.ServicerContext) -> bytes:
        if request not in (anything, plugin):
            context.abort(grpc.StatusCode.NOT_FOUND, "unknown service")
        return serving

    methods = {"Check": grpc.unary_unary_rpc_method_handler(check)}
    return grpc.method_handlers_generic_handler("grpc.health.v1.Health", methods)


def listen(families: Sequence[Family], folder: str, streams: int) -> tuple[grpc.Server, str]:
    """Serve from threads of this process, with a socket in a private folder. Return the server and its address."""
    description = [describe(family) for family in families]
    # Once it has freed a large block, the C library keeps smaller ones for reuse, and does not map each anew.
    np.empty(1 << 21)

    def call(frames: Iterator[wire.Frame], context: grpc.ServicerContext) -> Iterator[wire.Frame]:
        try:
            for first in frames:
                head, arrays = first.head, _receive(first, frames)
                if head.method == wire.DESCRIBE:
                    yield from _send([], description, streams)
                else:
                    yield from _send(*answer(families[head.family], head.method, json.loads(head.json), arrays))
            return
        except NotImplementedError:
            code, details = grpc.StatusCode.UNIMPLEMENTED, "not supported by this family"
        except Exception:
            # gRPC drops a status of more than a few kilobytes.
            code, details = grpc.StatusCode.UNKNOWN, traceback.format_exc(limit=-3).strip()[-2000:]
        context.abort(code, details)

    handler = grpc.stream_stream_rpc_method_handler(call, wire.Frame.FromString, wire.Frame.SerializeToString)
    service = grpc.method_handlers_generic_handler("dcbn.plugin.v1.Plugin", {"Call": handler})
    server = grpc.server(ThreadPoolExecutor(streams + 2), [service, _health()])  # an open stream holds a thread
    if os.name == "posix":
        address = "unix:" + os.path.join(folder, "socket")
        server.add_insecure_port(address)
    else:
        address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    return server, address


def run(families: Sequence[Family]) -> NoReturn:
    """Serve as a program that dcbn has started."""
    if os.environ.get("DCBN_PLUGIN") != "family":
        sys.exit(
            "this is a plugin for dcbn: put its folder in DCBN_PLUGIN_PATH, "
            f"or test it with `dcbn plugin check {sys.argv[0]}`"
        )
    folder, cores = os.environ.get("PLUGIN_UNIX_SOCKET_DIR", ""), int(os.environ.get("GOMAXPROCS", "1"))
    _server, address = listen(families, folder, cores)
    network = "unix" if address.startswith("unix:") else "tcp"
    print(f"1|{_VERSION}|{network}|{address.removeprefix('unix:')}|grpc", flush=True)
    sys.stdout = sys.stderr

    # The host holds standard input open, so it ends however the host does.
    sys.stdin.buffer.read()
    os._exit(0)
