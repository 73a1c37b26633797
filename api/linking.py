"""Joins a script or a style sheet with all that it imports, so that a browser asks for it once.

The page has a hundred modules, and each request costs a browser more than running the module does.
They remain plain ES modules, which also run as they are. They keep to what can be joined without
parsing: named imports with no cycle, and `export` before a `const`, a function or a class.
"""

import json
import os
import re
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{(?:\s*\w+,)*\s*\w*\s*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|(?:async )?function) (\w+))", re.MULTILINE)
_LATE_IMPORT = re.compile(r'(?<=[\s(])import\((["`])(\.[^"`]+)\1\)')
_UNJOINABLE = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)

# Modules are kept by the addresses that they would have had, and each runs when first imported.
_LOADER = """\
const $modules = new Map();
const $address = (path, base = import.meta.url) => new URL(path, base).href;
function $define(path, run) {
  let exports;
  $modules.set($address(path), () => (exports ??= run($address(path))));
}
const $import = (path, base) => $modules.get($address(path, base))();
const $importLate = async (path, base) => $import(path, base);
"""


def linked_styles(entry: Path) -> str:
    source = entry.read_text("utf-8")
    return _STYLE_IMPORT.sub(lambda found: linked_styles(entry.parent / found[1]), source)


def linked_script(entry: Path) -> str:
    """To be served at the entry's own address."""
    entry = entry.resolve()
    sources: dict[Path, str] = {}
    graph = TopologicalSorter[Path]()
    waiting = [entry]
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path] = source = path.read_text("utf-8")
            imported = [(path.parent / name).resolve() for _, name in _IMPORT.findall(source)]
            graph.add(path, *imported)
            waiting += [*imported, *_imported_late(path, source)]
    modules = [
        _definition(os.path.relpath(path, entry.parent), sources[path])
        for path in graph.static_order()
    ]
    return "\n".join([_LOADER, *modules, f"$import({json.dumps(entry.name)});\n"])


def _imported_late(path: Path, source: str) -> list[Path]:
    """In `import()`, a template's placeholder stands for any name."""
    patterns = [re.sub(r"\$\{.*?\}", "*", name) for _, name in _LATE_IMPORT.findall(source)]
    return sorted(found.resolve() for pattern in patterns for found in path.parent.glob(pattern))


def _definition(name: str, source: str) -> str:
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1", source).replace("import.meta.url", "$url")
    body = _IMPORT.sub(r'const \1 = $import("\2", $url);', body)
    body = _LATE_IMPORT.sub(r"$importLate(\1\2\1, $url)", body)
    if left := _UNJOINABLE.search(body):
        raise SyntaxError(f"{name} cannot be joined to the page's other modules: {left[0]}")
    return f"$define({json.dumps(name)}, ($url) => {{\n{body}return {{ {exports} }};\n}});\n"
