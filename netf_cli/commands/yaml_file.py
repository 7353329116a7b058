"""A config's YAML as plain data."""

import re
from pathlib import Path
from typing import Any

import yaml

from netf_cli.errors import InputError


class _Loader(yaml.SafeLoader):
    """PyYAML would let the last of two equal keys win in silence, and read 010 as 8."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if node.tag.endswith(":int") and re.fullmatch(r"0\d+", str(node.value)):
            return node.value
        return super().construct_object(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value!r} is set twice", key.start_mark
                )
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[Any, Any]:
    try:
        settings = yaml.load(path.read_bytes(), _Loader)
    except yaml.MarkedYAMLError as problem:
        line = f", line {problem.problem_mark.line + 1}" if problem.problem_mark else ""
        raise InputError(f"{path}{line}: {problem.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as problem:
        raise InputError(f"{path}: not YAML: {str(problem).splitlines()[0]}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path}: a config needs lines of the form `key: value`")
    return settings
