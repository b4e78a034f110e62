"""The keywords in the docstrings of the calls that take them, and in messages."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from . import keywords

Function = TypeVar("Function", bound=Callable[..., Any])

_WORDS = "none|false|dmy|mdy|ymd|point|comma|zero|returns|paper|log|simple|percent|diff"
_FLAG = re.compile(
    rf"""(?<![\w"-])--([a-z][a-z-]*)(?:[ =](-?\d+(?:\.\d+)?\b|'[^']*'|"[^"]*"|\w+_\w+|(?:{_WORDS})\b))?"""
)


def with_keywords(text: str) -> str:
    """Return a text of the program's with keywords for its flags."""
    text = re.sub(r"required flag\(s\) (.*) not set", r"the keyword \1 is required", text)
    return _FLAG.sub(_keyword, text)


def _keyword(match: re.Match[str]) -> str:
    name, value = match[1].replace("-", "_"), match[2]
    name += "_" * (name in ("from", "class"))
    if value and value[0].isalpha():
        value = "False" if value == "false" else repr(value)
    return f"{name}={value}" if value else f"`{name}`"


def explained(declared: Any) -> Callable[[Function], Function]:
    """Add the keywords of a class in `keywords` to a function's docstring and signature."""
    helps = {"families": "instances of the families written in Python that a model or a spec names"}
    for source in keywords._Common, keywords._Reading, keywords._Modelling, declared:
        for name, text in re.findall(r"^(\w+): (.*(?:\n .*)*)", inspect.cleandoc("\n" + (source.__doc__ or "")), re.M):
            helps.pop(name, None)
            helps[name] = with_keywords(" ".join(text.split()))
    # The command's own come first.
    names = sorted(declared.__annotations__, key=lambda name: (name in keywords._Reading.__annotations__, name))
    lines = [textwrap.fill(f"{name}: {helps.get(name, '')}", 116, subsequent_indent="    ") for name in names]

    def explain(function: Function) -> Function:
        function.__doc__ = inspect.cleandoc(function.__doc__ or "") + "\n\nKeywords:\n"
        function.__doc__ += textwrap.indent("\n".join(lines), "    ")
        signature = inspect.signature(function)
        own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        more = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in names]
        function.__signature__ = signature.replace(parameters=own + more)  # type: ignore[attr-defined]
        return function

    return explain
