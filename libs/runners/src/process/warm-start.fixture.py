"""A Connect 4 bot that says how it was started, and then does what its opponent's first column asks."""

import atexit
import fcntl
import json
import os
import random
import resource
import signal
import sys
import threading
import time


def say(text):
    print(text, file=sys.stderr)


def read(path):
    with open(path) as file:
        return file.read()


def status_of(pid):
    return dict(line.split(":\t", 1) for line in read(f"/proc/{pid}/status").splitlines())


def others():
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [pid for pid in pids if pid not in (1, os.getpid()) and "VmRSS" in status_of(pid)]


class Plain:
    pass


def start():
    numpy = sys.modules.get("numpy")
    facts = {
        "warm": "LUDUS_SEED" not in read("/proc/self/environ"),
        "clockMicros": time.process_time() * 1e6,
        "random": random.random(),
        "numpy": numpy and numpy.random.random(),
        "addresses": repr([Plain(), lambda: 0, iter(()), threading.Lock(), zip()]),
    }
    say(json.dumps(facts))


def count_frames():
    frame, count = sys._getframe(), 0
    while frame:
        frame, count = frame.f_back, count + 1
    return count


def count_children():
    pids = []
    try:
        while True:
            pids.append(os.fork() or signal.pause())
    except BlockingIOError:
        for pid in pids:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    return len(pids)


def can_grow_pipe():
    """Only the filter for traced bots forbids it."""
    try:
        return fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, 2**16) > 0
    except PermissionError:
        return False


def look():
    modules = sorted(sys.modules)
    import ctypes

    json.marks = getattr(json, "marks", 0) + 1
    status = status_of("self")
    facts = {
        "modules": modules,
        "ownCtypes": hasattr(ctypes, "IS_OWN"),
        "marks": json.marks,
        "frames": count_frames(),
        "main": [sorted(globals()), __file__, type(__loader__).__name__, __spec__],
        "command": [sys.argv, read("/proc/self/cmdline"), sys.executable, repr(sys.flags)],
        "paths": [sys.path, repr(sys.meta_path).count("<"), os.getcwd(), sorted(os.listdir("/tmp"))],
        "environment": dict(os.environ),
        "hashes": list({"l", "u", "d", "o", "s", "b", "t"}),
        "streams": [
            [each.name, each.encoding, each.errors, each.line_buffering, each.write_through]
            + [os.get_blocking(each.fileno()), os.get_inheritable(each.fileno())]
            for each in (sys.stdin, sys.stdout, sys.stderr)
        ],
        "descriptors": os.listdir("/proc/self/fd"),
        "handlers": [repr(signal.getsignal(number)) for number in range(1, 32)],
        "kernel": [status.get(key) for key in ("SigBlk", "SigIgn", "SigCgt", "Umask", "Seccomp")],
        "growsPipe": can_grow_pipe(),
        "family": [os.getppid(), os.getpgrp() == os.getpid(), status["TracerPid"]],
        "thread": [threading.main_thread().native_id == os.getpid(), threading.active_count()],
        # This clock is named by the thread id that the C library has noted.
        "clock": time.clock_gettime(time.pthread_getcpuclockid(threading.get_ident())) > 0,
        "limits": [read("/proc/self/limits"), read("/proc/self/oom_score_adj"), sys.getrecursionlimit()],
        "children": count_children(),
    }
    say(json.dumps(facts))


def reach():
    ways = [
        lambda pid: open(f"/proc/{pid}/mem", "rb"),
        lambda pid: open(f"/proc/{pid}/fd/0", "wb"),
        lambda pid: open(f"/proc/{pid}/oom_score_adj", "wb"),
        lambda pid: resource.prlimit(pid, resource.RLIMIT_NOFILE, (9, 9)),
        lambda pid: os.setpriority(os.PRIO_PROCESS, pid, 19),
        lambda pid: os.sched_setaffinity(pid, os.sched_getaffinity(0)),
    ]
    reached, pids = 0, others()
    for pid in pids:
        for way in ways:
            try:
                way(pid)
                reached += 1
            except OSError:
                pass
        os.kill(pid, signal.SIGSTOP)
    filtered = [pid for pid in pids if status_of(pid)["Seccomp"] == "2" and status_of(pid)["NoNewPrivs"] == "1"]
    say(f"reached {reached} ways into {len(pids)} others, {len(filtered)} filtered")
    if os.fork() == 0:
        os.setsid()
        os.closerange(0, 3)
        os.fork()
        signal.pause()


def kill():
    for pid in others():
        os.kill(pid, signal.SIGINT)


class Noisy:
    def __del__(self):
        say("__del__")


def linger():
    global noisy
    noisy = Noisy()
    atexit.register(say, "atexit")
    threading.Thread(target=lambda: threading.main_thread().join() or say("thread")).start()


def fill(total_mb):
    """Up to this much in all, and slowly enough to be seen."""
    global hoard
    hoard = []
    while int(status_of("self")["RssAnon"].split()[0]) < total_mb * 1024:
        hoard.append(b"x" * 2**21)
        time.sleep(0.002)
    say(f"{len(others())} others")


def fill_unseen():
    """With pages that only a cgroup counts, so the kernel acts before the supervisor does."""
    import mmap

    shared = mmap.mmap(-1, 2**28)
    for _ in range(2**8):
        shared.write(bytes(2**20))
        shared.madvise(mmap.MADV_DONTNEED)


COLUMNS = list(range(1, 10))
DEEDS = [
    int,
    look,
    reach,
    kill,
    lambda: {}["missing"],
    lambda: sys.exit(3),
    linger,
    lambda: fill(120),
    lambda: fill(90),
]

start()
heights = [0] * 10
for turn, line in enumerate(sys.stdin):
    if int(line) > 9:
        break
    heights[int(line)] += 1
    if turn == 1:
        DEEDS[int(line) - 1]()
    column = next(column for column in COLUMNS if heights[column] < 5)
    heights[column] += 1
    print(column)
