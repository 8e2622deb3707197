"""Holds Python just before it would run a bot, with the bot's leading imports made, and forks for each match.

The interpreter is started with the bot's own command line, in an empty folder, and finds this file
as `sitecustomize`. Only a fork returns from it, and then goes on to run the bot as any `python3`
does. So the bot has no frame of ours, and its `__main__`, tracebacks and exit status are Python's own.

warm.pl is the other end of stdin and stdout, and has the format.
"""

import os
import sys

LENGTH_DIGITS = 10
CLONE_PARENT, CLONE_CHILD_CLEARTID, CLONE_CHILD_SETTID, SIGCHLD = 0x8000, 0x200000, 0x1000000, 17
PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, PR_GET_TID_ADDRESS = 4, 22, 38, 40
SECCOMP_MODE_FILTER = 2
MT19937_WORDS = 624
# For the supervisor to get its turn on a busy core.
HANG_UP_S = 0.005
# Python's allocator has a class of blocks for every 16 bytes. These lengths of `bytes` take from 48 to 192.
SHIFTED_LENGTHS = range(8, 160, 16)
MOST_KEPT_BLOCKS = 32
# Our exit handler holds these globals, and so keeps the blocks to the end.
kept_blocks = []


def read_exactly(count):
    data = b""
    while len(data) < count:
        data += os.read(0, count - len(data)) or os._exit(0)
    return data


def read_words():
    return os.fsdecode(read_exactly(int(read_exactly(LENGTH_DIGITS)))).split("\0")


def import_privately(name):
    """A bot that imports it, or anything that it imports, gets a copy or a file of its own."""
    loaded = set(sys.modules)
    module = __import__(name)
    for added in set(sys.modules) - loaded:
        del sys.modules[added]
    return module


class Kernel:
    """The system calls that Python lacks. Arguments are made once, since a fork pays for each page that it writes."""

    def __init__(self, numbers, filter_hex):
        ctypes = import_privately("ctypes")
        self.api = ctypes.PyDLL(None)
        self.syscall = self.api.syscall
        self.syscall.argtypes, self.syscall.restype = [ctypes.c_long] * 6, ctypes.c_long
        self.before_fork = self.api.PyOS_BeforeFork
        self.after_fork_in_parent = self.api.PyOS_AfterFork_Parent
        self.after_fork_in_child = self.api.PyOS_AfterFork_Child
        self.clone, self.prctl, get_robust_list, self.set_robust_list = map(int, numbers.split())

        first, second = ctypes.c_long(), ctypes.c_long()
        self.call(get_robust_list, 0, ctypes.addressof(first), ctypes.addressof(second))
        self.robust_list = first.value, second.value
        self.call(self.prctl, PR_GET_TID_ADDRESS, ctypes.addressof(first))
        self.tid_address = first.value
        if ctypes.c_int.from_address(self.tid_address).value != os.getpid():
            raise OSError("this C library does not keep its thread's id as glibc does")

        code = bytes.fromhex(filter_hex)
        self.filter = ctypes.create_string_buffer(code)
        # A sock_fprog.
        self.program = (ctypes.c_long * 2)(len(code) // 8, ctypes.addressof(self.filter))
        self.program_address = ctypes.addressof(self.program) if code else None

    def call(self, number, first=0, second=0, third=0, fourth=0, fifth=0):
        result = self.syscall(number, first, second, third, fourth, fifth)
        if result < 0:
            raise OSError(f"system call {number} failed")
        return result

    def fork_sibling(self):
        """As glibc forks, but the child is the supervisor's. Forking twice would do that at twice the cost."""
        flags = CLONE_PARENT | CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID | SIGCHLD
        self.before_fork()
        # The address is the fourth argument on x86-64 and the fifth on Arm64. The other is ignored.
        pid = self.call(self.clone, flags, 0, 0, self.tid_address, self.tid_address)
        if pid == 0:
            self.call(self.set_robust_list, *self.robust_list)
            self.after_fork_in_child()
        else:
            self.after_fork_in_parent()
        return pid

    def set_dumpable(self, dumpable):
        self.call(self.prctl, PR_SET_DUMPABLE, dumpable)

    def install_filter(self):
        if self.program_address:
            self.call(self.prctl, PR_SET_NO_NEW_PRIVS, 1)
            self.call(self.prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, self.program_address)


def require_nothing_shared():
    """A fork would lose a thread, and would share an open file or a shared mapping with every other match."""
    with open("/proc/self/maps", "rb") as maps:
        shared = [line for line in maps if line.split()[1].endswith(b"s")]
    # glibc maps some of its own files so, which lie on a read-only mount.
    shares_memory = any(b" /usr/lib" not in line for line in shared)
    # The fourth descriptor is the listing's own.
    if shares_memory or len(os.listdir("/proc/self/task")) > 1 or len(os.listdir("/proc/self/fd")) > 4:
        raise OSError("an import has left something that cannot be forked")


def step_aside():
    """Leaves no sign of how this file was found, and runs the `sitecustomize` that it has hidden."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    del sys.path_importer_cache[folder], sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise


def has_code_left(gc):
    """Whether shutting down could still run a finalizer, a stream or a thread of the bot's."""
    if sys.stdout is not sys.__stdout__ or sys.stderr is not sys.__stderr__:
        return True
    # These are the objects that were made in this match, since all others are frozen.
    objects = gc.get_objects()
    finalized = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    if finalized and any(type(each) in finalized and not is_closed(each) for each in objects):
        return True
    return len(sys._current_frames()) > 1


def hang_up_if_done(gc, sleep):
    """The last exit handler. What follows it frees every module, which takes longer than a quick match.

    After a match, the supervisor ends a bot that has closed its output. So that is done here, if the
    bot has nothing left to say. During a match the supervisor waits for the exit status all the same.
    """
    called_by_bot = sys._getframe().f_back is not None
    try:
        if not called_by_bot and not has_code_left(gc):
            sys.stdout.flush()
            sys.stderr.flush()
            os.close(1)
            os.close(2)
            sleep(HANG_UP_S)
    except Exception:
        # It has closed or detached a stream, which Python's own shutdown deals with.
        pass
    # The globals of `__main__` are frozen too, and would never be finalized.
    gc.unfreeze()


def is_closed(value):
    return type(value).__module__ == "_io" and value.closed


def shift_allocator():
    """Or the bot's objects would lie where they did in the last match, and a library's sets would keep their order."""
    tiny, small, *counts = [byte % MOST_KEPT_BLOCKS for byte in os.urandom(2 + len(SHIFTED_LENGTHS))]
    # An `object` takes 16 bytes, and a number that is not cached 32.
    kept_blocks.extend([object() for _ in range(tiny)])
    kept_blocks.extend(range(1000, 1000 + small))
    for length, count in zip(SHIFTED_LENGTHS, counts):
        kept_blocks.extend(map(bytes, [length] * count))


def renew():
    """What a new process would not share with an earlier one. `random` reseeds itself after a fork."""
    shift_allocator()
    if "numpy.random" in sys.modules:
        # The whole state, since `seed` runs enough of NumPy to copy a hundred pages.
        key = memoryview(os.urandom(4 * MT19937_WORDS)).cast("I")
        sys.modules["numpy.random"].set_state(("MT19937", key, MT19937_WORDS))
    if "threading" in sys.modules:
        sys.modules["threading"].main_thread()._set_native_id()
    if "logging" in sys.modules:
        logging, time = sys.modules["logging"], sys.modules["time"]
        # In nanoseconds since Python 3.13.
        logging._startTime = time.time_ns() if isinstance(logging._startTime, int) else time.time()


def become_bot(kernel, work):
    os.setpgid(0, 0)
    os.chdir(work)
    kernel.set_dumpable(1)
    kernel.install_filter()
    renew()
    supervisor = os.dup(1)
    stdin, stdout, stderr = os.pipe(), os.pipe(), os.pipe()
    for number, end in enumerate((stdin[0], stdout[1], stderr[1])):
        os.dup2(end, number)
    os.write(supervisor, b"%d\n" % os.getpid())
    # Until the supervisor has written, our own end keeps stdin from ending.
    variables = read_words()
    for end in (supervisor, *stdin, *stdout, *stderr):
        os.close(end)
    for variable in variables:
        name, _, value = variable.partition("=")
        os.environ[name] = value


def serve():
    numbers, filter_hex, *imports = read_words()
    work = os.getcwd()
    clock, gc, atexit = map(import_privately, ("time", "gc", "atexit"))
    # The first to be registered is the last to run.
    atexit.register(hang_up_if_done, gc, clock.sleep)
    step_aside()
    for module, *names in map(str.split, imports):
        __import__(module, fromlist=names)
    start_micros = clock.process_time() * 1e6

    kernel = Kernel(numbers, filter_hex)
    require_nothing_shared()
    # The bot is the same user, and could otherwise open our memory and our pipes through /proc.
    kernel.set_dumpable(0)
    # Or a match's first full collection would copy every page.
    gc.collect()
    gc.freeze()
    os.write(1, b"%d\n" % start_micros)
    while True:
        read_exactly(1)
        if kernel.fork_sibling() == 0:
            return become_bot(kernel, work)


try:
    serve()
except BaseException:
    # Python would go on to run the bot. The supervisor starts it in a new process instead.
    os._exit(1)
if __name__ not in sys.modules:
    # This is how `site` hears that there is no such module.
    raise ImportError(name=__name__)
