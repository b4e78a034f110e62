from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Method(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DESCRIBE: _ClassVar[Method]
    MARGINAL_FIT: _ClassVar[Method]
    MARGINAL_LOG_DENSITY: _ClassVar[Method]
    MARGINAL_NORMALIZE: _ClassVar[Method]
    MARGINAL_INVERT: _ClassVar[Method]
    COPULA_FIT: _ClassVar[Method]
    COPULA_LOG_DENSITY: _ClassVar[Method]
    COPULA_NORMALIZE: _ClassVar[Method]
    COPULA_INVERT: _ClassVar[Method]
    COPULA_BIND: _ClassVar[Method]
    COPULA_EXTEND: _ClassVar[Method]
    COPULA_CLOSE: _ClassVar[Method]
    PAIR_LOG_DENSITY: _ClassVar[Method]
    PAIR_LOG_CONDITIONAL: _ClassVar[Method]
    PAIR_START: _ClassVar[Method]
    SCORER_SCORE: _ClassVar[Method]
    FILTER_FIT: _ClassVar[Method]
    FILTER_START: _ClassVar[Method]
    FILTER_ADVANCE: _ClassVar[Method]
    FILTER_ADAPT: _ClassVar[Method]
DESCRIBE: Method
MARGINAL_FIT: Method
MARGINAL_LOG_DENSITY: Method
MARGINAL_NORMALIZE: Method
MARGINAL_INVERT: Method
COPULA_FIT: Method
COPULA_LOG_DENSITY: Method
COPULA_NORMALIZE: Method
COPULA_INVERT: Method
COPULA_BIND: Method
COPULA_EXTEND: Method
COPULA_CLOSE: Method
PAIR_LOG_DENSITY: Method
PAIR_LOG_CONDITIONAL: Method
PAIR_START: Method
SCORER_SCORE: Method
FILTER_FIT: Method
FILTER_START: Method
FILTER_ADVANCE: Method
FILTER_ADAPT: Method

class Frame(_message.Message):
    __slots__ = ("head", "data")
    HEAD_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    head: Head
    data: bytes
    def __init__(self, head: _Optional[_Union[Head, _Mapping]] = ..., data: _Optional[bytes] = ...) -> None: ...

class Head(_message.Message):
    __slots__ = ("method", "family", "handle", "json", "lengths", "streams")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    FAMILY_FIELD_NUMBER: _ClassVar[int]
    HANDLE_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    LENGTHS_FIELD_NUMBER: _ClassVar[int]
    STREAMS_FIELD_NUMBER: _ClassVar[int]
    method: Method
    family: int
    handle: int
    json: bytes
    lengths: _containers.RepeatedScalarFieldContainer[int]
    streams: int
    def __init__(self, method: _Optional[_Union[Method, str]] = ..., family: _Optional[int] = ..., handle: _Optional[int] = ..., json: _Optional[bytes] = ..., lengths: _Optional[_Iterable[int]] = ..., streams: _Optional[int] = ...) -> None: ...
