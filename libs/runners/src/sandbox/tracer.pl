
# ---- Tracing, where no cgroup counts
#
# The kernel forgets the CPU time of a child whose parent ignores its exit. A traced process cannot go
# unseen like that: it stays a zombie until its tracer has waited for it. So we trace all that a bot
# starts, and read each clock before we wait. Tracees stop for signals, forks, exits and shared
# mappings, and for no other system call. supervisor.ts joins this to supervisor.pl.

my %PTRACE = (cont => 7, syscall => 24, seize => 0x4206, listen => 0x4208, syscall_info => 0x420e);
my %EVENT = (exec => 4, exit => 6, seccomp => 7, stop => 128);
# TRACESYSGOOD, TRACEFORK, TRACEVFORK, TRACECLONE, TRACEEXEC, TRACEEXIT, TRACESECCOMP and EXITKILL.
my $TRACE_OPTIONS = 0x1000df;
my ($SIGTRAP, $SYSCALL_STOP, $CLD_TRAPPED) = (5, 0x85, 4);
my ($WEXITED, $WNOWAIT, $WALL) = (4, 0x1000000, 0x40000000);
my ($SFD_NONBLOCK, $SFD_CLOEXEC) = (0x800, 0x80000);
# A bot can cause stops without end, and its clock must be read meanwhile.
my $MOST_EVENTS_AT_ONCE = 32;

my $child_signal = POSIX::SigSet->new(POSIX::SIGCHLD());
# By thread id: true if a signal has stopped it, and false if it only ever waits for us.
my %tracees;
my (%mapping_length, $departed_micros);

sub ptrace { return syscall($setting{ptrace} + 0, $PTRACE{ $_[0] }, $_[1] + 0, $_[2] // 0, $_[3] // 0) >= 0 }

# Begins a match with this process as the only tracee. Says whether it could.
sub seize {
  my ($pid) = @_;
  ($departed_micros, %tracees) = (0, $pid => 0);
  %mapping_length = ();
  return ptrace('seize', $pid, 0, $TRACE_OPTIONS);
}

# Forks a child that runs nothing until it is traced. Returns as `fork` does.
sub fork_traced {
  pipe(my $hear_open, my $say_open) && pipe(my $hear_go, my $say_go) or return undef;
  my $pid = fork() // return undef;
  if ($pid == 0) {
    POSIX::sigprocmask(POSIX::SIG_UNBLOCK(), $child_signal);
    set_dumpable(1);
    close $_ for $say_open, $say_go;
    sysread($hear_go, my $go, 1) or POSIX::_exit(1);
    return 0;
  }
  close $say_open;
  sysread $hear_open, my $nothing, 1;
  if (!seize($pid)) {
    my $why = $! + 0;
    close $say_go;
    waitpid $pid, 0;
    $! = $why;
    return undef;
  }
  syswrite $say_go, '!';
  return $pid;
}

# Returns why it cannot be done here, if it cannot.
sub begin_tracing {
  my ($major, $minor) = (POSIX::uname())[2] =~ /^(\d+)\.(\d+)/;
  # Before that, a tracer that reads /proc can deadlock with a tracee's exec.
  return 'tracing needs Linux 5.7' if $major * 1000 + $minor < 5007;
  my $pid = fork_traced();
  die "cannot fork: $!\n" if !defined $pid && $! != POSIX::EPERM() && $! != POSIX::ENOSYS();
  return "ptrace is forbidden: $!" if !defined $pid;
  POSIX::_exit(0) if $pid == 0;
  POSIX::sigprocmask(POSIX::SIG_BLOCK(), $child_signal);
  my $mask = pack 'Q', 1 << (POSIX::SIGCHLD() - 1);
  $tracee_events = syscall($setting{signalfd} + 0, -1, $mask, length $mask, $SFD_NONBLOCK | $SFD_CLOEXEC);
  die "no signalfd: $!\n" if $tracee_events < 0;
  serve_tracees(0);
  return undef;
}

# Only a process has such a clock, which covers its threads, past and present.
sub traced_cpu_micros {
  my $micros = $departed_micros;
  $micros += process_cpu_micros($_) // 0 for keys %tracees;
  return $micros;
}

sub waits_for_tracer { return !$tracees{ $_[0] } }

# The second argument of a system call that is about to be made, or else the result of one.
sub syscall_value {
  my ($tid, $offset) = @_;
  my $info = "\0" x 88;
  return ptrace('syscall_info', $tid, length $info, $info) ? unpack("x$offset q", $info) : 0;
}

sub resume {
  my ($tid, $signal, $event) = @_;
  my $stopped = $tracees{$tid} = $event == $EVENT{stop} && $signal != $SIGTRAP;
  return ptrace('listen', $tid) if $stopped;
  if ($event == $EVENT{seccomp}) {
    $mapping_length{$tid} = syscall_value($tid, 40);
    return ptrace('syscall', $tid);
  }
  if ($signal == $SYSCALL_STOP) {
    note_shared_mapping($tid, syscall_value($tid, 24), delete $mapping_length{$tid});
    return ptrace('cont', $tid);
  }
  # Its last moment with its memory.
  check_memory(traced_cpu_micros()) if $event == $EVENT{exit} && $leader;
  if ($event == $EVENT{exec} && hides_its_memory($tid)) {
    $log .= "error: a program that cannot be read may not run\n";
    kill 'KILL', $tid;
  }
  return ptrace('cont', $tid, 0, $event ? 0 : $signal);
}

# With WNOHANG, those that wait for us now. Without it, all of them until none is left.
sub serve_tracees {
  my ($no_hang) = @_;
  POSIX::read($tracee_events, my $signals, 128);
  for (my $served = 0; !$no_hang || $served < $MOST_EVENTS_AT_ONCE; $served++) {
    my $info = "\0" x 128;
    # A tracee's threads are waited for without WALL, which would also take warm.pl's placeholder.
    return if syscall($setting{waitid} + 0, 0, 0, $info, $WEXITED | $WNOWAIT | $no_hang, 0) < 0;
    my ($code, $tid, $status) = unpack 'x8 l x4 l x4 l', $info;
    return if !$tid;
    if ($code == $CLD_TRAPPED) { resume($tid, $status & 0xff, $status >> 8); next }
    # An orphan comes to us twice: as its tracer, and as its new parent.
    $departed_micros += process_cpu_micros($tid) // 0 if defined delete $tracees{$tid};
    reap_one($tid, $WALL);
  }
  # So that the rest wake us again.
  kill 'CHLD', $$;
}
