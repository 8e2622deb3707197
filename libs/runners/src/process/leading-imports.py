"""Finds the imports that a bot makes before it does anything else. None of its code runs.

warm-start.ts joins this to address-order.py and try-imports.py. All load only modules that are built into the
interpreter, so that every other one is first loaded under watch.
"""

import sys

# The folder that `python3 -c` puts first, which a bot's own process does not search.
sys.path[:] = [folder for folder in sys.path if folder]
import _ast
import os
from _frozen_importlib_external import PathFinder

FUNCTIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef)
DEFINITIONS = FUNCTIONS + (_ast.ClassDef,)
INERT_STATEMENTS = DEFINITIONS + (_ast.Assign, _ast.AnnAssign, _ast.Expr, _ast.Pass)


class Stop(Exception):
    """From here on, an import may depend on what the bot has done."""


def parse(file):
    with open(file, "rb") as source:
        return compile(source.read(), file, "exec", _ast.PyCF_ONLY_AST)


def children(node):
    values = [getattr(node, field, None) for field in node._fields]
    flat = [each for value in values for each in (value if isinstance(value, list) else [value])]
    return [each for each in flat if isinstance(each, _ast.AST)]


def walk(tree):
    nodes = [tree]
    for node in nodes:
        nodes += children(node)
    return nodes


def may_bind(node, name):
    """Whether a package's `__init__` may give this name to anything but its module of that name."""
    if isinstance(node, DEFINITIONS):
        return node.name in (name, "__getattr__")
    if isinstance(node, _ast.Name):
        return node.id in (name, "__getattr__") and isinstance(node.ctx, _ast.Store)
    if isinstance(node, _ast.ImportFrom) and node.level == 1 and not node.module:
        return any(alias.asname == name for alias in node.names)
    if isinstance(node, _ast.alias):
        return (node.asname or node.name.split(".")[0]) in (name, "*", "__getattr__")
    return any(may_bind(child, name) for child in children(node))


def is_inert(node):
    """It only gives names to values: it calls nothing, and changes no object."""
    if isinstance(node, list):
        return all(map(is_inert, node))
    if not isinstance(node, _ast.AST):
        return True
    if isinstance(node, _ast.Call) or getattr(node, "decorator_list", None):
        return False
    if isinstance(node, _ast.stmt) and not isinstance(node, INERT_STATEMENTS):
        return False
    if isinstance(node, _ast.ClassDef) and (node.bases or node.keywords):
        return False
    if isinstance(node, (_ast.Attribute, _ast.Subscript)) and isinstance(node.ctx, _ast.Store):
        return False
    unrun = "body" if isinstance(node, FUNCTIONS) else None
    return all(is_inert(getattr(node, field, None)) for field in node._fields if field != unrun)


def tests_for_main(node):
    test = isinstance(node, _ast.If) and node.test
    return (
        isinstance(test, _ast.Compare)
        and getattr(test.left, "id", None) == "__name__"
        and [type(operator) for operator in test.ops] == [_ast.Eq]
        and getattr(test.comparators[0], "value", None) == "__main__"
    )


class LeadingImports:
    """Yields each as a list: an installed module, and the names that are taken from it."""

    def __init__(self, main):
        self.main = main
        self.home = os.path.dirname(main)
        self.own_names = {name.split(".")[0] for name in os.listdir(self.home)}
        self.seen = set()

    def __iter__(self):
        try:
            yield from self.in_file(self.main, is_main=True)
        except (Stop, SyntaxError, ValueError):
            return

    def in_file(self, file, is_main):
        yield from self.in_block(parse(file).body, file, is_main)

    def in_block(self, statements, file, is_main):
        for node in statements:
            if isinstance(node, _ast.Import):
                for alias in node.names:
                    yield from self.in_import(alias.name, [])
            elif isinstance(node, _ast.ImportFrom):
                names = [alias.name for alias in node.names]
                if node.level:
                    folder = os.path.normpath(os.path.join(file, *[".."] * node.level))
                    steps = node.module.split(".") if node.module else []
                    yield from self.in_own(folder, steps, names)
                else:
                    yield from self.in_import(node.module, names)
            elif tests_for_main(node):
                yield from self.in_block(node.body if is_main else node.orelse, file, is_main)
            elif not is_inert(node):
                raise Stop

    def in_import(self, module, names):
        steps = module.split(".")
        if steps[0] not in self.own_names:
            yield [module, *names]
        # Which of two modules with one name wins is left to the bot's own process.
        elif any(finder.find_spec(steps[0], None) for finder in sys.meta_path):
            raise Stop
        else:
            yield from self.in_own(self.home, steps, names)

    def in_own(self, folder, steps, names):
        for step in steps:
            spec = PathFinder.find_spec(step, [folder])
            if spec is None or spec.origin and not spec.origin.endswith(".py"):
                raise Stop
            if spec.origin and spec.origin not in self.seen:
                self.seen.add(spec.origin)
                yield from self.in_file(spec.origin, is_main=False)
            if spec.submodule_search_locations is None:
                return
            folder = os.path.join(folder, step)
        # What is taken from a package may be a module.
        init = os.path.join(folder, "__init__.py")
        for name in names:
            if name == "*":
                raise Stop
            spec = PathFinder.find_spec(name, [folder])
            if spec and spec.origin not in self.seen:
                if os.path.exists(init) and may_bind(parse(init), name):
                    raise Stop
                yield from self.in_own(folder, [name], [])
