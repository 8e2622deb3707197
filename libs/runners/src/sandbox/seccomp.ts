import { constants } from 'node:os';

/** As `uname -m` has them. The pairs of numbers below are in this order. */
const MACHINES = ['x86_64', 'aarch64'];
const AUDIT_ARCH = [0xc000003e, 0xc00000b7] as const;

type Numbers = readonly [number, number];

const CALLS = {
  clock_gettime: [228, 113],
  clone: [56, 220],
  prctl: [157, 167],
  prlimit: [302, 261],
  socket: [41, 198],
} as const;

/** They fail as on a kernel that lacks them, which runtimes know how to live with. */
const ABSENT: Readonly<Record<string, Numbers>> = {
  // Ways into the kernel or another process that no bot needs.
  bpf: [321, 280],
  chroot: [161, 51],
  mount: [165, 40],
  perf_event_open: [298, 241],
  pivot_root: [155, 41],
  process_vm_readv: [310, 270],
  process_vm_writev: [311, 271],
  ptrace: [101, 117],
  setns: [308, 268],
  syslog: [103, 116],
  umount2: [166, 39],
  unshare: [272, 97],
  userfaultfd: [323, 282],
  // What these make would outlive the bot in a warm cell.
  add_key: [248, 217],
  keyctl: [250, 219],
  request_key: [249, 218],
  mq_open: [240, 180],
  msgget: [68, 186],
  semget: [64, 190],
  shmget: [29, 194],
  setxattr: [188, 5],
  lsetxattr: [189, 6],
  fsetxattr: [190, 7],
  // These could be aimed at the supervisor, from which the next match would inherit them.
  ioprio_set: [251, 30],
  sched_setaffinity: [203, 122],
  sched_setattr: [314, 274],
  sched_setparam: [142, 118],
  sched_setscheduler: [144, 119],
  setpriority: [141, 140],
  // Memory that only a cgroup could see.
  memfd_create: [319, 279],
};

/** From here the numbers are alike on every machine. They include io_uring, and clone3, whose flags a filter cannot read. */
const FIRST_RECENT = 424;
const RECENT_ALLOWED = {
  pidfd_send_signal: 424,
  pidfd_open: 434,
  close_range: 436,
  openat2: 437,
  faccessat2: 439,
  epoll_pwait2: 441,
};
const NEW_NAMESPACE_FLAGS = 0x7e020000;
/** Not all families stop at a network namespace: vsock does not. */
const SOCKET_FAMILIES = { unix: 1, inet: 2, inet6: 10, netlink: 16 };

/** Classic BPF: an operation, how many to skip if true and if false, and a constant. */
type Instruction = readonly [number, number, number, number];
const FIELD = { number: 0, arch: 4, firstArgument: 16 };
const load = (field: number): Instruction => [0x20, 0, 0, field];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const fail = (errno: number): Instruction => [0x06, 0, 0, 0x50000 | errno];
const [EQUALS, AT_LEAST, SHARES_BITS] = [0x15, 0x35, 0x45];

function when(test: number, value: number, ...body: Instruction[]): Instruction[] {
  return [[test, 0, body.length, value], ...body];
}

export interface Syscalls {
  /** A `sock_filter` array. */
  readonly filter: Buffer;
  /** Those that the supervisor makes by number. */
  readonly numbers: Readonly<Record<'clock_gettime' | 'prctl' | 'prlimit', number>>;
}

export function syscallsOf(machine: string): Syscalls | undefined {
  if (!MACHINES.includes(machine)) return undefined;
  const own = (pair: Numbers) => pair[machine === MACHINES[0] ? 0 : 1];
  // Linux's own number, which a Mac that drives Docker has otherwise.
  const absent = fail(38);
  const denied = fail(constants.errno.EPERM);
  const allowAny = (values: Record<string, number>) =>
    Object.values(values).flatMap((value) => when(EQUALS, value, ALLOW));
  const byArgument = (call: Numbers, ...body: Instruction[]) =>
    when(EQUALS, own(call), load(FIELD.firstArgument), ...body);

  const program = [
    load(FIELD.arch),
    [EQUALS, 1, 0, own(AUDIT_ARCH)] as const,
    absent,
    load(FIELD.number),
    ...when(AT_LEAST, FIRST_RECENT, ...allowAny(RECENT_ALLOWED), absent),
    ...Object.values(ABSENT).flatMap((call) => when(EQUALS, own(call), absent)),
    ...byArgument(CALLS.clone, ...when(SHARES_BITS, NEW_NAMESPACE_FLAGS, denied), ALLOW),
    ...byArgument(CALLS.prlimit, ...allowAny({ itself: 0 }), denied),
    ...byArgument(CALLS.socket, ...allowAny(SOCKET_FAMILIES), denied),
    ALLOW,
  ];
  const filter = Buffer.alloc(program.length * 8);
  program.forEach(([operation, ifTrue, ifFalse, constant], index) => {
    filter.writeUInt16LE(operation, index * 8);
    filter.set([ifTrue, ifFalse], index * 8 + 2);
    filter.writeUInt32LE(constant, index * 8 + 4);
  });
  return {
    filter,
    numbers: {
      clock_gettime: own(CALLS.clock_gettime),
      prctl: own(CALLS.prctl),
      prlimit: own(CALLS.prlimit),
    },
  };
}
