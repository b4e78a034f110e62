"""The handshake, the gRPC server and the framing of messages."""

import json
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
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


def _receive(frames: Iterator[wire.Frame]) -> tuple[wire.Head, list[Array]]:
    first = next(frames)
    values = np.frombuffer(b"".join([first.data, *(frame.data for frame in frames)]), dtype="<f8")
    return first.head, np.split(values, np.cumsum(first.head.lengths, dtype=np.int64))[:-1]


def _send(arrays: Sequence[ArrayLike], text: str = "") -> list[wire.Frame]:
    columns = [np.asarray(array, dtype="<f8") for array in arrays]
    data = b"".join(column.tobytes() for column in columns)
    head = wire.Head(json=text.encode(), lengths=[column.size for column in columns])
    return [
        wire.Frame(head=None if at else head, data=data[at : at + _FRAME_BYTES])
        for at in range(0, max(len(data), 1), _FRAME_BYTES)
    ]


def serve(*families: Family) -> NoReturn:
    """Answer dcbn's calls until it is done or gone. Print nothing to stdout before this."""
    if os.environ.get("DCBN_PLUGIN") != "family":
        sys.exit(
            "this is a plugin for dcbn: put its folder in DCBN_PLUGIN_PATH, "
            f"or test it with `dcbn plugin check {sys.argv[0]}`"
        )
    description = json.dumps([describe(family) for family in families])

    def call(frames: Iterator[wire.Frame], context: grpc.ServicerContext) -> Iterator[wire.Frame]:
        head, arrays = _receive(frames)
        if head.method == wire.DESCRIBE:
            return iter(_send([], description))
        try:
            return iter(_send(answer(families[head.family], head.method, json.loads(head.json), arrays)))
        except NotImplementedError:
            code, details = grpc.StatusCode.UNIMPLEMENTED, "not supported by this family"
        except Exception:
            # gRPC drops a status of more than a few kilobytes.
            code, details = grpc.StatusCode.UNKNOWN, traceback.format_exc(limit=-3).strip()[-2000:]
        context.abort(code, details)
        return iter(())

    handler = grpc.stream_stream_rpc_method_handler(call, wire.Frame.FromString, wire.Frame.SerializeToString)
    service = grpc.method_handlers_generic_handler("dcbn.plugin.v1.Plugin", {"Call": handler})
    server = grpc.server(ThreadPoolExecutor(int(os.environ.get("GOMAXPROCS", "1"))), [service])
    if os.name == "posix":
        network, address = "unix", os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "socket")
        server.add_insecure_port(f"unix:{address}")
    else:
        network, address = "tcp", f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    print(f"1|{_VERSION}|{network}|{address}|grpc", flush=True)
    sys.stdout = sys.stderr

    # The host holds standard input open, so it ends however the host does.
    sys.stdin.buffer.read()
    os._exit(0)
