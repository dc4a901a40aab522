"""Lets a command take a dataclass of options, which typer has no notion of."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Annotated, Any, get_args, get_origin

from typer import Option


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command with each dataclass parameter spread into its fields."""
    groups: dict[str, tuple[Any, list[str]]] = {}
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        own = [parameter]
        if is_dataclass(group := parameter.annotation) and isinstance(group, type):
            own = list(inspect.signature(group).parameters.values())
            groups[parameter.name] = group, [field.name for field in own]
        parameters += [one.replace(kind=one.KEYWORD_ONLY, annotation=_flag(one)) for one in own]

    def spread(**values: Any) -> None:
        gathered = {
            name: group(**{f: values.pop(f) for f in fields})
            for name, (group, fields) in groups.items()
        }
        command(**gathered, **values)

    spread.__name__, spread.__doc__ = command.__name__, command.__doc__
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread


def _flag(field: inspect.Parameter) -> Any:
    """The library's options carry their help as plain text, so that it need not import typer."""
    annotation = field.annotation
    if get_origin(annotation) is Annotated and isinstance(help := get_args(annotation)[1], str):
        flag = "--" + field.name.replace("_", "-")  # named, so that a switch has no --no- twin
        return Annotated[get_args(annotation)[0], Option(flag, help=help)]
    return annotation
