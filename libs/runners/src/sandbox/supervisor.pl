# Runs one bot at a time in a cell, meters it, and wipes the cell after each match; supervisor.ts is
# the other end. It is Perl because every Debian or Ubuntu image, and macOS, can run that as it is.
# The other Perl files in this folder are appended to it, and share its variables.
#
# An order is "LENGTH KIND NUMBERS...\n" and a text. LENGTH counts all of its bytes.
# An answer is "STATUS CPU_MICROS WAIT_STATUS PEAK_BYTES FORKED BESIDE_WARM REPLY_LENGTH LOG_LENGTH WAITED_MICROS
# ASIDE_MICROS\n", the reply and the log. A "!" between orders is a nudge: it ends a `stream` that is under way.
use strict;
use Fcntl;
use POSIX ();

my $LENGTH_DIGITS = 10;
my $TICK_MS = 20;
# What a bot computes between its turns is charged to its next one. Stopping it only spares it that
# charge while a slow opponent thinks, so quick games do without the signals.
my $FREEZE_AFTER_S = 0.005;
my $STUCK_TICKS = 10;
my $MAX_WIPED_FILES = 25_000;
my $MAX_WIPED_DEPTH = 64;
my %PRCTL = (dumpable => 4, seccomp => 22, no_new_privs => 38);

my $confined = $$ == 1;
my $has_proc = -e '/proc/self/stat';
my $clock_ticks = POSIX::sysconf(POSIX::_SC_CLK_TCK());
my $page_bytes = POSIX::sysconf(POSIX::_SC_PAGESIZE());
my (%setting, @wiped, @mirrored, @rlimits, $cpu_counter, $cpu_divisor, $oom_counter, $peak_counter);
my ($leader, $wait_status, $frozen, $stdin, $stdout, $stderr, $exec_failure, $cpu_mark, $cpu_seen, %foreign);
my ($oom_mark, $limit_mark, $saw_sigkill, $peak_bytes);
# Undefined unless the bot is traced, for which see tracer.pl.
my $tracee_events;
my ($orders, $unsent, $heard, $log) = ('') x 4;
# Defined during a `stream`, and true once Ludus has more to send.
my $nudged;
# Its CPU time is divided by its cores. On a clock, the time that it sits idle counts too.
my %pace = (cores => 1, on_clock => 0, measures_waits => 0);
my $idle_micros;
# Empty unless the bot is a server, for which see relay.pl.
my %relay;
# Empty unless the cell has a warm interpreter, for which see warm.pl.
my (%warm, $placeholder, $forked, $warm_saw_oom);

sub slurp { open(my $file, '<', $_[0]) or return ''; local $/; return scalar(<$file>) // '' }

sub reread { sysseek($_[0], 0, 0); sysread($_[0], my $text, 512); return $text }

sub first_readable {
  for my $path (@_) { open(my $file, '<', "/sys/fs/cgroup/$path") or next; return ($file, $path) }
  return;
}

sub entries {
  opendir(my $folder, $_[0]) or return;
  return grep { $_ ne '.' && $_ ne '..' } readdir $folder;
}

# ---- The bot's processes

# Outside a PID namespace, -1 would mean every process of the user.
sub signal_all { kill $_[0], $confined ? -1 : -($_[1] // $leader) }

# Says whether there was one to reap. Unlike waitpid, wait4 tells the most memory that it has held.
sub reap_one {
  my ($wanted, $flags) = @_;
  my ($raw, $usage) = ("\0" x 4, "\0" x 144);
  my $pid = $setting{wait4} ? syscall($setting{wait4} + 0, $wanted + 0, $raw, $flags + 0, $usage) : waitpid($wanted, $flags);
  return 0 if $pid <= 0;
  if ($pid == $warm{pid}) { forget_warm(); return 1 }
  my $status = $setting{wait4} ? unpack('l', $raw) : $?;
  $peak_bytes = most($peak_bytes, 1024 * unpack 'x32 q', $usage);
  $wait_status //= $status if $pid == $leader;
  # A shell reports its child's SIGKILL as 137.
  $saw_sigkill = 1 if $status == 9 || $status == 137 << 8;
  return 1;
}

sub reap {
  return serve_tracees($_[0]) if defined $tracee_events;
  1 while reap_one(-1, $_[0]);
}

sub prctl { return syscall($setting{prctl} + 0, $PRCTL{ $_[0] }, $_[1], $_[2] // 0, 0, 0) == 0 }

sub set_dumpable { prctl('dumpable', $_[0]) or die "cannot hide the supervisor: $!\n" }

sub install_filter {
  my $filter = pack 'H*', $_[0];
  return prctl('no_new_privs', 1) && prctl('seccomp', 2, pack 'S x![P] P', length($filter) / 8, $filter);
}

sub quit { signal_all('KILL') if $leader; POSIX::_exit(0) }

sub become_bot {
  my ($work, $pipes, @words) = @_;
  setpgrp(0, 0);
  POSIX::dup2(fileno $pipes->[$_], $_) for 0 .. 2;
  $SIG{PIPE} = 'DEFAULT';
  if ($confined) {
    # Dumpable again, to be allowed to put itself before us in the eyes of the OOM killer.
    set_dumpable(1);
    if (open(my $score, '>', '/proc/self/oom_score_adj')) { syswrite $score, '1000' }
    for (@rlimits) {
      my ($resource, $most) = split;
      my $limit = pack 'QQ', $most, $most;
      syscall($setting{prlimit} + 0, 0, $resource + 0, $limit, 0);
    }
  }
  while ((my $word = shift @words) ne '') { my ($name, $value) = split /=/, $word, 2; $ENV{$name} = $value }
  # A tracer cannot live under the bot's filter, so here the bot has none to inherit.
  my $filtered = !defined $tracee_events || install_filter($setting{seccomp_traced});
  $filtered && chdir($ENV{PWD} = $work) and exec { $words[0] } @words;
  my $complaint = "error: cannot run $words[0]: $!\n";
  POSIX::write(2, $complaint, length $complaint);
  POSIX::write(fileno $pipes->[3], '!', 1);
  POSIX::_exit(127);
}

sub make_work_folder {
  my $work = "$setting{scratch}/work";
  mkdir $work or die "cannot make $work: $!\n";
  return $work;
}

sub reset_meters {
  $cpu_mark = $cpu_seen = defined $tracee_events || !$has_proc ? 0 : $cpu_counter ? counted_cpu_micros() : reaped_cpu_micros();
  ($oom_mark, $limit_mark, $saw_sigkill, $peak_bytes) = (oom_kills(), times_at_limit(), 0, 0);
  ($wait_status, $frozen, $unsent, $heard, %foreign) = (undef, 0, '', '');
  ($forked, $warm_saw_oom) = (0, 0);
  forget_memory($cpu_mark);
}

sub start {
  my ($words, $serves) = @_;
  my $work = make_work_folder();
  for (@mirrored) {
    my ($kind, $path) = split / /, $_, 2;
    my ($from, $to) = ("$setting{bot}/$path", "$work/$path");
    if ($kind eq 'folder') { mkdir $to }
    elsif ($kind eq 'link') { symlink $from, $to }
    elsif (open(my $copy, '>', $to)) { syswrite $copy, slurp($from) }
  }
  if ($warm{pid}) { reset_meters(); return if start_warm($words) }
  hold_place();
  my @pipes;
  pipe($pipes[0], $stdin) && pipe($stdout, $pipes[1]) && pipe($stderr, $pipes[2]) or die "no pipes: $!\n";
  # It is closed by a successful exec, so no bot can write to it.
  pipe($exec_failure, $pipes[3]) or die "no pipes: $!\n";
  fcntl($_, F_SETFL, O_NONBLOCK) for $stdin, $exec_failure;
  if ($serves) {
    # Its stdin stays open, since some servers stop at its end.
    %relay = (port => free_port(), stdin => $stdin);
    ($words, $pipes[1], $stdin, $stdout) = ("PORT=$relay{port}\0$words", $pipes[2]);
  }
  reset_meters();
  $leader = (defined $tracee_events ? fork_traced() : fork()) // die "cannot start a process: $!\n";
  become_bot($work, \@pipes, split /\0/, $words, -1) if $leader == 0;
  setpgrp($leader, $leader);
}

sub remove_within {
  my ($folder, $depth, $files_left) = @_;
  for my $path (map { "$folder/$_" } entries($folder)) {
    return 0 if --$$files_left < 0;
    next if unlink $path;
    return 0 if -l $path || $depth == $MAX_WIPED_DEPTH || !chmod 0700, $path;
    return 0 if !remove_within($path, $depth + 1, $files_left) || !rmdir $path;
  }
  return 1;
}

# Says whether the cell is as good as new. If not, it is thrown away.
sub wipe {
  my $first = $leader;
  undef $leader;
  if (!$warm{pid} || !kill_all_but_warm($first)) { signal_all('KILL', $first); reap(0) }
  ($stdin, $stdout, $stderr, $exec_failure, %relay) = ();
  my $files_left = $MAX_WIPED_FILES;
  for my $folder (grep { -d } @wiped) {
    chmod 01777, $folder;
    remove_within($folder, 0, \$files_left) or return 0;
    utime 0, 0, $folder;
  }
  # Closed connections linger, with ports of the bot's choosing.
  return !$confined || slurp('/proc/net/dev') !~ /lo: *[1-9]/;
}

# ---- Talking to the bot

sub bits { my $bits = ''; vec($bits, fileno $_[0], 1) = 1; return $bits }

# Our stdin, and the events of tracees.
sub always_heeded { my $bits = "\1"; vec($bits, $tracee_events, 1) = 1 if defined $tracee_events; return $bits }

sub heed_tracees { serve_tracees(POSIX::WNOHANG()) if defined $tracee_events && vec($_[0], $tracee_events, 1) }

# Moves what bytes it can, waiting at most this long for the first.
sub pump {
  my ($timeout, $hang_up) = @_;
  if ($stdin && length $unsent) {
    my $sent = syswrite $stdin, $unsent;
    if (defined $sent) { substr($unsent, 0, $sent, '') } elsif ($! != POSIX::EAGAIN()) { undef $stdin }
  }
  $unsent = '' if !$stdin;
  undef $stdin if $hang_up && !length $unsent;
  my ($readable, $writable) = (always_heeded(), length $unsent ? bits($stdin) : undef);
  vec($readable, fileno $stdout, 1) = 1 if $stdout;
  vec($readable, fileno $stderr, 1) = 1 if $stderr;
  return 0 if select($readable, $writable, undef, $timeout) <= 0;
  # No order comes while one is under way, so this is a nudge or the end of our stdin.
  if (vec($readable, 0, 1)) { defined $nudged ? ($nudged = 1) : quit() }
  heed_tracees($readable);
  if ($stderr && vec($readable, fileno $stderr, 1)) {
    sysread($stderr, $log, 65536, length $log) or undef $stderr;
    cut_log() if length $log > $setting{log_bytes};
  }
  if ($stdout && vec($readable, fileno $stdout, 1)) {
    sysread($stdout, $heard, 65536, length $heard) or undef $stdout;
  }
  return 1;
}

# Lets the bot run until it passes a limit, or until:
#   line      `$count` lines, or the closing line
#   word      a line that starts with the closing word
#   some      whole lines: at once if they end in the closing pattern, and else at the next tick
#   stream    any output, or a nudge. With `$count`, its input ends after this text
#   response  a whole HTTP response
#   all       its exit. Its input is ended, and its output kept
#   last      the same, with its output dropped
#   idle      it has been idle for `$idle_ms`
# Time is counted in ticks, so that neither a busy machine nor a suspended one is held against it.
sub attend {
  my ($until, $text, $cpu_ms, $idle_ms, $wall_ms, $max_bytes, $count, $closing_hex) = @_;
  my $closing = pack 'H*', $closing_hex // '';
  signal_all('CONT') if $frozen;
  ($frozen, $idle_micros) = (0, 0);
  if (%relay) { begin_request($text) } else { $unsent .= $text }
  my $hang_up = $until eq 'all' || $until eq 'last' || $until eq 'stream' && $count;
  pump(0, $hang_up) if $until eq 'stream';
  my ($searched, $spent_before, $stuck_ticks, $ticked_at, $own_micros, $was_idle) = (0, 0, 0);
  while (1) {
    glance_at_threads() if follows_threads();
    if ($until eq 'word' && (my $end = 1 + rindex $heard, "\n") > $searched) {
      return ('reply', $searched + $+[0]) if substr($heard, $searched, $end - $searched) =~ /^[ \t]*\Q$closing\E(?=\s).*\n/m;
      # Chatter makes way, so that only a single line can be too long.
      $end -= length substr $heard, 0, 1 + index($heard, "\n", $end - 1 - most(1, $max_bytes >> 2)), ''
        if length $heard > $max_bytes >> 1 && $end > 1 + ($max_bytes >> 2);
      $searched = $end;
    }
    if ($until eq 'line') {
      while ((my $end = 1 + index $heard, "\n", $searched) > 0) {
        return 'long' if $end > $max_bytes + 1;
        return ('reply', $end) if $closing eq '' ? --$count <= 0 : substr($heard, $searched, $end - $searched) =~ /^\Q$closing\E\s+\z/;
        $searched = $end;
      }
    }
    return ('reply', length $heard) if $until eq 'stream' && (length $heard || $nudged);
    return ('reply', length $heard) if $until eq 'some' && length $heard && (!$stdout || substr($heard, -200) =~ /$closing\z/);
    if ($until eq 'last') { $heard = ''; return 'ended' if !$stdout && !$stderr }
    return 'long' if length $heard > $max_bytes;
    return ('reply', length $heard) if %relay && response_is_whole();
    if (!$stdout) {
      reap(POSIX::WNOHANG());
      if (defined $wait_status) { pump(0); return 'ended' }
    }

    my $now = (POSIX::times())[0];
    next if ($now - ($ticked_at //= $now)) * 1000 < $TICK_MS * $clock_ticks;
    $ticked_at = $now;
    reap(POSIX::WNOHANG());
    my ($spent, $over_memory, $busy, @threads) = measure();
    return 'memory' if $over_memory;
    my $idle = $spent - $spent_before < $TICK_MS * 500;
    ($busy, @threads) = activity() if $idle && $has_proc;
    $idle &&= !$busy;
    # Only between two such ticks, since at one it may just have answered.
    $idle_micros += $TICK_MS * 1000 - ($spent - $spent_before) if $pace{on_clock} && $idle && $was_idle;
    $was_idle = $idle;
    return 'cpu' if charge_for($spent) > $cpu_ms * 1000;
    $stuck_ticks = $idle && $spent - $spent_before < 50 && all_wait_for_input(@threads) ? $stuck_ticks + 1 : 0;
    $spent_before = $spent;
    return ('reply', 1 + rindex $heard, "\n") if $until eq 'some' && index($heard, "\n") >= 0;
    return 'stuck' if $stuck_ticks == $STUCK_TICKS && ($until =~ /line|word|some/ || %relay);
    # A child that it left behind may hold its stdout open.
    return 'ended' if defined $wait_status && ($until eq 'last' || $until ne 'idle' && $idle && !pump(0));
    if (%relay && !$stdout) {
      # It has hung up without a word, and not because it is dying.
      return ('reply', length $heard) if $relay{sent} && $idle;
      find_server($idle) if !$relay{sent};
    }
    return 'asleep' if $idle && ($idle_ms -= $TICK_MS) < 0;
    # Our own work counts too, or a bot that is slow to measure could outlast Ludus's patience with us.
    my $own = process_cpu_micros(0);
    $wall_ms -= most($TICK_MS, ($own - ($own_micros // $own)) / 1000);
    $own_micros = $own;
    return 'overdue' if $wall_ms < 0;
  } continue {
    pump($stdout || %relay ? $TICK_MS / 1000 : 0.001, $hang_up);
  }
}

# For a bot that expects no end of its input, and would spin or throw at one. It may still log after its last answer.
sub await_rest {
  my ($text, $ms) = @_;
  signal_all('CONT') if $frozen;
  ($frozen, $unsent) = (0, $unsent . $text);
  pump(0);
  while ($ms-- > 0 && (!$has_proc || (activity())[0])) { pump(0.001); $heard = '' }
  pump(0);
}

# ---- Talking to Ludus

sub answer {
  my ($status, $micros, $reply, $waited, $aside) = @_;
  my @warmth = ($forked, $warm{pid} || $warm_saw_oom ? 1 : 0);
  my $words = take_log();
  my $head = sprintf "%s %d %d %d %d %d %d %d %d %d\n", $status, $micros, $wait_status // -1, $peak_bytes, @warmth,
    length $reply, length $words, $waited, $aside;
  my $whole = $head . $reply . $words;
  for (my $sent = 0; $sent < length $whole;) { $sent += syswrite(STDOUT, $whole, 1 << 20, $sent) // quit() }
}

sub ask {
  my ($until, $text, $cpu_ms) = @_;
  pump(0) if $until eq 'line';
  my $unasked = length $heard;
  $nudged = length $orders if $until eq 'stream';
  my ($aside) = $pace{measures_waits} ? measure() : 0;
  begin_waits() if follows_threads();
  my ($status, $length) = attend(@_);
  undef $nudged;
  my ($spent, $over_memory) = measure();
  look_at_threads() if follows_threads();
  my $waited = $pace{measures_waits} ? waited_micros($spent - $aside) : 0;
  $cpu_mark += $spent;
  $spent = charge_for($spent);
  $status = 'deaf' if %relay && !$relay{sent} && $status =~ /asleep|stuck/;
  ($stdin, $stdout) = () if %relay;
  $status = 'cpu' if $spent > $cpu_ms * 1000;
  my $oom = $status ne 'reply' && oom_verdict();
  $status = $oom if $oom eq 'memory' || $oom && $status ne 'cpu';
  $status = 'memory' if $over_memory;
  # A server outlives its failure, as may a child.
  $peak_bytes = most($peak_bytes, map { $_->{VmHWM} } map { inspect($_) } bot_processes())
    if length $log && (%relay || $status eq 'ended');
  my $reply = $status eq 'reply' ? substr($heard, 0, $length, '') : substr($heard, 0, 100);
  $status = 'unrun' if $status eq 'ended' && $exec_failure && sysread $exec_failure, my $mark, 1;
  $status = 'stray' if $status eq 'reply' && $until eq 'line' && $length <= $unasked;
  answer($status, $spent, $until eq 'all' && $status eq 'ended' ? $heard : $reply, $waited, $aside);
}

# Returns why the limits cannot be held, if they cannot.
sub configure {
  for (split /\0/, $_[0]) {
    my ($name, $value) = split /=/, $_, 2;
    my $list = { wipe => \@wiped, mirror => \@mirrored, rlimit => \@rlimits }->{$name};
    if ($list) { push @$list, $value } else { $setting{$name} = $value }
  }
  return if !$confined;
  ($cpu_counter, my $path) = first_readable('cpuacct/cpuacct.usage', 'cpu.stat');
  $cpu_divisor = $path eq 'cpu.stat' ? 1 : 1000;
  ($oom_counter) = first_readable('memory/memory.oom_control', 'memory.events');
  ($peak_counter) = first_readable(map { "memory/memory.${_}max_usage_in_bytes" } 'memsw.', '');
  # The bot is the same user, and could otherwise open our memory and our pipes through /proc.
  set_dumpable(0);
  my $gap = $cpu_counter && !$setting{watches_memory} ? undef : begin_tracing();
  defined $tracee_events || install_filter($setting{seccomp}) or die "cannot install the seccomp filter: $!\n";
  return $gap;
}

# Between turns, until Ludus has more to say.
sub await_input {
  my ($timeout, $looked_at, $micros_before) = ($FREEZE_AFTER_S, (POSIX::times())[0], -1);
  while ($leader && (!$frozen || defined $tracee_events)) {
    my $ready = select(my $readable = always_heeded(), undef, undef, $frozen ? undef : $timeout);
    return if $ready > 0 && vec($readable, 0, 1);
    heed_tracees($readable) if $ready > 0;
    my $now = (POSIX::times())[0];
    next if $frozen || $ready > 0 && ($now - $looked_at) * 1000 < $TICK_MS * $clock_ticks;
    # Only if it runs, since being stopped breaks off some waits, such as epoll's.
    my $micros = defined $tracee_events ? traced_cpu_micros() : undef;
    # Its clock is far quicker to read than its threads.
    ($frozen) = !$has_proc || (!defined $micros || $micros != $micros_before) && (activity())[0];
    $micros_before = $micros;
    signal_all('STOP') if $frozen;
    ($timeout, $looked_at) = ($TICK_MS / 1000, $now);
  }
}

sub next_order {
  # No pattern looks at an order, since each match would copy all its text.
  while (1) {
    substr($orders, 0, 1, '') while substr($orders, 0, 1) eq '!';
    last if length $orders >= $LENGTH_DIGITS && length $orders >= substr $orders, 0, $LENGTH_DIGITS;
    await_input();
    sysread(STDIN, $orders, 65536, length $orders) or quit();
  }
  my $head = substr $orders, 0, 1 + index($orders, "\n"), '';
  my ($length, $kind, @numbers) = split ' ', $head;
  return ($kind, substr($orders, 0, $length - length $head, ''), @numbers);
}

sub supervise {
  $SIG{PIPE} = 'IGNORE';
  $0 = 'ludus-supervisor';
  # Whoever started Ludus may have left it descriptors, which every match would share.
  POSIX::close($_) for grep { $_ > 2 } $confined ? entries('/proc/self/fd') : ();
  answer('hello', 0, join ' ', (POSIX::uname())[0, 4], slurp('/proc/self/limits'));
  while (1) {
    my ($kind, $text, @numbers) = next_order();
    if ($kind eq 'configure') { answer('ready', 0, configure($text) // '') }
    elsif ($kind eq 'start') { start($text, @numbers) }
    elsif ($kind eq 'pace') { @pace{qw(cores on_clock measures_waits)} = @numbers }
    elsif ($kind eq 'dismiss') { dismiss_warm() if $warm{pid} }
    elsif ($kind =~ /\A(line|word|some|stream|response|all|idle)\z/) { ask($kind, $text, @numbers) }
    else {
      attend('last', $text, @numbers) if $kind eq 'last';
      await_rest($text, @numbers) if $kind eq 'rest';
      if ($kind eq 'warm') { warm_up($text, @numbers); $peak_bytes = $warm{bytes} // 0 }
      answer(wipe() ? 'wiped' : 'dirty', 0, '');
    }
  }
}
