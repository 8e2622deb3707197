
# ---- Whether a bot's moves may depend on where its objects lie
#
# Forks share one memory layout, so such a bot would lean the same way in all of a cell's matches, and
# they would not be independent. warm-start.ts joins this to leading-imports.py.

COMPILED = (".so", ".pyc", ".zip", ".egg", ".whl")
SET_TYPES = ("set", "frozenset", "WeakSet")
SET_OPERATORS = (_ast.BitAnd, _ast.BitOr, _ast.BitXor, _ast.Sub)
HASHED_BY_VALUE = ("NamedTuple", "namedtuple", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag")
# Before 3.12 it is hashed by its address, which is low only in a program that is loaded at a fixed one.
NONE_MOVES = sys.version_info < (3, 12) and id(None) >= 2**32


def last_name(node):
    """Of `a`, `b.a`, `a()` and `import a`."""
    if isinstance(node, _ast.Call):
        node = node.func
    if isinstance(node, _ast.alias):
        return node.name
    return getattr(node, "id", None) or getattr(node, "attr", None)


def reads_address(node, names=frozenset(("id", "hash"))):
    """`names` are those that still mean the built-in function."""
    if isinstance(node, _ast.Name):
        return node.id in names and isinstance(node.ctx, _ast.Load)
    if isinstance(node, _ast.Attribute):
        if node.attr == "__hash__" or node.attr in ("id", "hash") and last_name(node.value) == "builtins":
            return True
    inner = names
    if isinstance(node, FUNCTIONS):
        inner = names - {each.arg for each in children(node.args) if isinstance(each, _ast.arg)}
        # What it returns shows only in the order of a set, which has rules of its own.
        inner -= {"hash"} if node.name == "__hash__" else set()
    return any(reads_address(child, names if isinstance(child, _ast.arguments) else inner) for child in children(node))


def is_plain_constant(node):
    if isinstance(node, _ast.UnaryOp):
        return is_plain_constant(node.operand)
    if isinstance(node, _ast.Tuple):
        return all(map(is_plain_constant, node.elts))
    return isinstance(node, _ast.Constant) and node.value not in (None, ...)


def makes_set(node):
    if isinstance(node, _ast.Set):
        return not all(map(is_plain_constant, node.elts))
    if isinstance(node, (_ast.BinOp, _ast.AugAssign)) and isinstance(node.op, SET_OPERATORS):
        return any(isinstance(side, _ast.Call) and last_name(side) in ("keys", "items") for side in children(node))
    if isinstance(node, _ast.Attribute):
        return node.attr == "WeakSet"
    return isinstance(node, _ast.SetComp) or isinstance(node, (_ast.Name, _ast.alias)) and last_name(node) in SET_TYPES


def is_dataclass_with_eq(decorator):
    options = getattr(decorator, "keywords", ())
    return last_name(decorator) == "dataclass" and all(
        getattr(option.value, "value", None) is True for option in options if option.arg in ("eq", None)
    )


def is_hashed_by_identity(kind):
    methods = {member.name for member in kind.body if isinstance(member, FUNCTIONS)}
    return not (
        methods & {"__hash__", "__eq__"}
        or any(map(is_dataclass_with_eq, kind.decorator_list))
        or any(last_name(base) in HASHED_BY_VALUE for base in kind.bases)
    )


def has_identity(node, defined):
    """Whether it makes something that is hashed by its address. `defined` names the bot's functions and classes."""
    if isinstance(node, _ast.ClassDef):
        return is_hashed_by_identity(node)
    if isinstance(node, _ast.Call) and last_name(node) == "object":
        return True
    if not isinstance(node, _ast.Set) and not (isinstance(node, _ast.Call) and last_name(node) in SET_TYPES):
        return False
    called = [each.func for each in walk(node) if isinstance(each, _ast.Call)]
    return any(
        isinstance(each, _ast.Lambda) or last_name(each) in defined
        for each in walk(node)
        if not isinstance(each, _ast.Call) and each not in called
    )


def may_depend_on_addresses(main, folder):
    # Python reads a cached file only for a source that lies beside it.
    files = [
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        if os.path.basename(parent) != "__pycache__"
        for name in names
    ]
    if any(file.endswith(COMPILED) for file in files):
        return True
    trees = []
    for file in files:
        try:
            trees += [parse(file)] if file.endswith(".py") or file == main else []
        except (SyntaxError, ValueError):
            # The bot cannot run it either.
            pass
    if any(map(reads_address, trees)):
        return True
    nodes = [node for tree in trees for node in walk(tree)]
    defined = {node.name for node in nodes if isinstance(node, DEFINITIONS)}
    return any(map(makes_set, nodes)) and (NONE_MOVES or any(has_identity(node, defined) for node in nodes))
