

# ---- Trying the imports
#
# Makes a bot's leading imports under watch, and prints each that would do the same in every match.
# It stops at the first that might not. This process is thrown away, so watching may leave marks.

import _frozen_importlib_external

# warm-interpreter.py renews what these take from the process.
RENEWED = ("random", "threading", "logging", "numpy.random")
# Of these modules, an import may call only the functions that are named.
HARMLESS_CALLS = {
    "posix": {
        *("fspath", "stat", "lstat", "access", "listdir", "scandir", "readlink"),
        *("uname", "confstr", "sysconf", "cpu_count", "sched_getaffinity", "getuid", "geteuid"),
        *("putenv", "unsetenv", "register_at_fork"),
    },
    "_thread": {"allocate_lock", "get_ident", "_set_sentinel", "daemon_threads_allowed"},
    "_signal": {"getsignal"},
    **dict.fromkeys(("time", "_posixsubprocess", "_uuid", "fcntl", "faulthandler"), ()),
}
CHANGING_FOLDERS = ("/tmp/", "/bot/", "/proc/", "/dev/")
STANDARD_EXTENSIONS = tuple(folder for folder in sys.path if folder.endswith("lib-dynload"))


def refuse(why):
    """Ends the process, since the import could catch an exception. The reason is for whoever debugs this."""
    sys.setprofile(None)
    os.write(log, f"{why}\n".encode())
    os._exit(0)


def is_renewed(frame):
    while frame.f_code.co_name != "<module>":
        frame = frame.f_back
    name = frame.f_globals.get("__name__", "")
    return name in RENEWED or name.startswith("numpy.random.")


def differs_by_process(function):
    name, owner = function.__name__, function.__self__
    if isinstance(owner, type):
        return name in ("now", "utcnow", "today")
    if type(owner) is type(sys):
        harmless = HARMLESS_CALLS.get(owner.__name__)
        return harmless is not None and name not in harmless and not name.startswith("_path_")
    is_generator = any(kind.__module__ == "_random" for kind in type(owner).__mro__)
    return is_generator or owner is sys.stdin or owner is sys.stdin.buffer


def numpy_state():
    if "numpy.random" not in sys.modules:
        return None
    name, key, *rest = sys.modules["numpy.random"].get_state()
    return name, key.tobytes(), rest


def watch_calls(frame, event, function):
    global first_numpy_state
    if event == "c_call":
        if differs_by_process(function) and not is_renewed(frame):
            refuse(f"calls {function}")
    elif event == "call":
        if frame.f_code is READ_VARIABLE and os.fsdecode(frame.f_locals["key"]).startswith("LUDUS_"):
            refuse("reads a match's variables")
        if frame.f_code is LIST_VARIABLES:
            refuse("reads all variables")
    elif event == "return" and frame.f_code.co_name == "<module>":
        if frame.f_globals.get("__name__") == "numpy.random":
            first_numpy_state = numpy_state()


def watch_path(path):
    if isinstance(path, int):
        refuse("opens a descriptor")
    name = os.fsdecode(path or ".") + "/"
    if not name.startswith("/") or name.startswith(CHANGING_FOLDERS):
        refuse(f"looks at {name}")


def watch_events(event, arguments):
    if event in ("open", "os.listdir", "os.scandir"):
        watch_path(arguments[0])
    elif event == "builtins.input" or event.startswith("socket."):
        refuse(event)
    # What compiled code does cannot be watched, so only that which is known may load.
    elif event == "ctypes.dlopen" and arguments[0] is not None:
        refuse(f"loads {arguments[0]}")
    elif event == "import" and arguments[1] is not None:
        name, file = arguments[:2]
        if not name.startswith("numpy.") and not file.startswith(STANDARD_EXTENSIONS):
            refuse(f"loads {file}")


def with_watched_path(function):
    return lambda path, *more, **options: watch_path(path) or function(path, *more, **options)


class WatchedNames:
    """In the bot's own process its folder comes first, also for what a package imports."""

    @staticmethod
    def find_spec(name, _path=None, _target=None):
        if name in imports.own_names:
            refuse(f"imports {name}, which the bot has too")


class WatchedSearchPath(list):
    """The warm interpreter's lacks the bot's folder."""

    def __iter__(self):
        if sys._getframe(1).f_globals is not vars(_frozen_importlib_external):
            refuse("reads sys.path")
        return super().__iter__()

    def __getitem__(self, _index):
        refuse("reads sys.path")


class WatchedMain(type(sys)):
    """The warm interpreter's is empty."""

    def __getattribute__(self, name):
        refuse(f"reads __main__.{name}")


# Before that, exit handlers belong to one copy of `atexit`, and the warm interpreter's own would be lost.
if sys.version_info < (3, 10):
    sys.exit(1)
if may_depend_on_addresses(*sys.argv[1:]):
    sys.exit(1)
imports = LeadingImports(sys.argv[1])
candidates = list(imports)
answer, log = os.dup(1), os.dup(2)
printed = os.open(os.path.join(os.environ["TMPDIR"], "printed"), os.O_WRONLY | os.O_CREAT)
os.dup2(printed, 1)
os.dup2(printed, 2)

READ_VARIABLE = type(os.environ).__getitem__.__code__
LIST_VARIABLES = type(os.environ).__iter__.__code__
first_numpy_state = None
search_path = sys.path
sys.dont_write_bytecode = True
sys.path = WatchedSearchPath(search_path)
sys.modules["__main__"], own_module = WatchedMain("__main__"), sys.modules["__main__"]
sys.meta_path.insert(0, WatchedNames)
os.stat, os.lstat, os.access = map(with_watched_path, (os.stat, os.lstat, os.access))
sys.addaudithook(watch_events)

for module, *names in candidates:
    sys.setprofile(watch_calls)
    try:
        __import__(module, fromlist=names)
    except BaseException as error:
        refuse(f"fails with {error!r}")
    if sys.getprofile() is not watch_calls:
        refuse("ends the watch")
    sys.setprofile(None)
    if os.fstat(printed).st_size > 0:
        refuse("prints")
    if sys.path != search_path:
        refuse("changes sys.path")
    if numpy_state() != first_numpy_state:
        refuse("uses NumPy's generator")
    os.write(answer, " ".join([module, *names]).encode() + b"\n")
os._exit(0)
