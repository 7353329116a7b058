"""Which of our files a kernel's machine code depends on, and whether they have changed."""

import ast
import hashlib
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_IMPORTED_AT = time.time_ns()


def sources_of(source: Path) -> list[Path]:
    """A module, and all that it imports from the package as it loads, directly or not."""
    found: set[Path] = set()
    waiting = [source]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += _imported_by(path)
    return sorted(found)


def source_digest(folder: Path, names: Iterable[str]) -> bytes:
    """Raises ValueError once a file is newer than the code that this process may be running."""
    digest = hashlib.sha256()
    for path in (folder / name for name in names):
        if path.is_file():
            changed = path.stat().st_mtime_ns
            if _IMPORTED_AT < changed <= time.time_ns():
                raise ValueError(f"{path} has changed since it was imported")
            digest.update(_file_digest(path))
    return digest.digest()


@cache
def _file_digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@cache
def _imported_by(path: Path) -> list[Path]:
    found = []
    for node in _run_on_import(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            found += [_file_of(_PACKAGE.parent, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            root = path.parents[node.level - 1] if node.level else _PACKAGE.parent
            module = node.module or ""
            for alias in node.names:
                inner = alias.name.islower() and _file_of(root, f"{module}.{alias.name}")
                found.append(inner or _file_of(root, module))
    return [one for one in found if one and one.is_relative_to(_PACKAGE)]


def _run_on_import(node: ast.AST) -> Iterator[ast.AST]:
    """Compiled code sees only the globals of its module, so imports in functions are not its."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child.test).endswith("TYPE_CHECKING"):
            yield from _run_on_import(ast.Module(child.orelse, []))
        elif not isinstance(child, ast.FunctionDef | ast.expr):
            yield child
            yield from _run_on_import(child)


def _file_of(root: Path, module: str) -> Path | None:
    base = root.joinpath(*module.split("."))
    paths = (base / "__init__.py", base.with_name(f"{base.name}.py"))
    return next(filter(Path.is_file, paths), None)
