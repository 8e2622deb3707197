"""Compiles a bot and finds the modules that it is sure to import. None of its code runs."""

import ast
import importlib.util
import os
import sys
import traceback
from importlib.machinery import PathFinder

main = sys.argv[1]
home = os.path.dirname(main)
# A bot may put any of its folders on sys.path.
own_names = {
    name.split(".")[0] for _, folders, files in os.walk(".") for name in folders + files
}


def sure_nodes(tree, is_main):
    """Leaves out what is guarded by try or if, and functions that nothing sure calls."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    waiting = list(tree.body)
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, ast.If):
            if is_main and "'__main__'" in ast.dump(node.test):
                waiting += node.body
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) in functions:
            waiting += functions.pop(node.func.id).body
        elif not (
            getattr(node, "handlers", None)
            or isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
            or isinstance(node, ast.With) and "'suppress'" in ast.dump(node.items[0])
        ):
            waiting += ast.iter_child_nodes(node)


def imports_of(node, file):
    """Each as the folder to look in and the steps of the module's name."""
    if isinstance(node, ast.Import):
        return [(home, alias.name.split(".")) for alias in node.names]
    if not isinstance(node, ast.ImportFrom):
        return []
    folder = os.path.join(file, *[".."] * node.level) if node.level else home
    steps = node.module.split(".") if node.module else []
    return [(os.path.normpath(folder), steps + [alias.name]) for alias in node.names]


def own_sources(folder, steps):
    folders = [folder]
    for step in steps:
        spec = PathFinder.find_spec(step, folders)
        if spec is None:
            return
        if (spec.origin or "").endswith(".py"):
            yield os.path.relpath(spec.origin)
        folders = [os.path.join(folders[0], step)]


files = [os.path.relpath(main)]
missing = {}
for file in files:
    try:
        with open(file, "rb") as source:
            tree = ast.parse(source.read(), file)
        compile(tree, file, "exec")
    except (SyntaxError, ValueError) as error:
        words = "".join(traceback.format_exception_only(type(error), error))
        sys.exit(f"{words}Checked with Python {sys.version.split()[0]}")
    for node in sure_nodes(tree, file == files[0]):
        for folder, steps in imports_of(node, file):
            files += [found for found in own_sources(folder, steps) if found not in files]
            name = steps[0]
            if getattr(node, "level", 0) or name in own_names or name in sys.modules:
                continue
            if importlib.util.find_spec(name) is None:
                missing[name] = f"{file}:{node.lineno}: No module named '{name}'"

sys.exit("\n".join(sorted(missing.values())) or 0)
