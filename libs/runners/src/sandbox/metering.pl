
# ---- Metering
#
# The bot's CPU time, from a cgroup, the tracer, /proc or ps; whether it wants to run; and the kills for
# memory. supervisor.ts joins this to supervisor.pl.

my $PEAK_SLACK_BYTES = 2**20;

sub read_clock {
  my $time = "\0" x 16;
  return undef if !$setting{clock_gettime} || syscall($setting{clock_gettime} + 0, $_[0] + 0, $time);
  my ($seconds, $nanos) = unpack 'qq', $time;
  return $seconds * 1e6 + $nanos / 1e3;
}

sub process_cpu_micros { return read_clock(-8 * $_[0] - 6) }

# Cores that a bot leaves unused do not make it any quicker.
sub charge_for { return ($pace{cores} > 1 ? most($_[0] / $pace{cores}, longest_run_micros()) : $_[0]) + $idle_micros }

sub follows_threads { return $pace{measures_waits} || $pace{cores} > 1 }

sub stat_fields { return split ' ', slurp("$_[0]/stat") =~ s/.*\) //sr }

sub reaped_cpu_micros { my (undef, undef, $user, $system) = times; return ($user + $system) * 1e6 }

sub survey_by_ps {
  my ($micros, $bytes, $busy) = (0, 0, 0);
  for (`ps -A -o pgid= -o state= -o rss= -o time=`) {
    my ($group, $state, $kb, $time) = split;
    next if $group != $leader;
    my $seconds = 0;
    $seconds = $seconds * 60 + $_ for split /:/, $time;
    ($micros, $bytes, $busy) = ($micros + $seconds * 1e6, $bytes + $kb * 1024, $busy || $state =~ /^[RUD]/);
  }
  return ($micros, $bytes, $busy);
}

sub bot_processes {
  my @pids = grep { /^\d/ && $_ != $$ && $_ != $warm{pid} && $_ != $placeholder && !$foreign{$_} } entries('/proc');
  return $confined ? @pids : grep { !($foreign{$_} = (stat_fields("/proc/$_"))[2] != $leader) } @pids;
}

# With neither a cgroup nor tracing. A child that nobody waits for takes its time with it.
sub sampled_cpu_micros {
  my ($tries_left) = @_;
  my $micros = reaped_cpu_micros();
  for my $pid (bot_processes()) {
    my @stat = stat_fields("/proc/$pid");
    # Its time has just moved to its parent, whom we may have read already.
    return sampled_cpu_micros($tries_left - 1) if !@stat && $tries_left;
    next if !@stat;
    $micros += process_cpu_micros($pid) // ($stat[11] + $stat[12]) * 1e6 / $clock_ticks;
    $micros += ($stat[13] + $stat[14]) * 1e6 / $clock_ticks;
  }
  return $micros;
}

# Whether any of the bot's threads wants to run, and all of them.
sub activity {
  my @threads = map { my $tasks = "/proc/$_/task"; map { "$tasks/$_" } entries($tasks) } bot_processes();
  for (@threads) {
    my ($state) = stat_fields($_);
    # A wait for the disk is the machine's doing, but a parent waits in the same state after vfork.
    return (1, @threads)
      if $state eq 'R' || $state eq 'D' && slurp("$_/wchan") !~ /fork|clone/
      || $state eq 't' && waits_for_tracer(/(\d+)$/);
  }
  return (0, @threads);
}

# Each thread reads a pipe or waits for a child, so nothing will happen until we write again.
sub all_wait_for_input { return @_ && !grep { slurp("$_/wchan") !~ /pipe_(read|wait)|do_wait/ } @_ }

sub counted_cpu_micros {
  # First, since asking for our own time also brings our part of the counter up to date.
  my $own = process_cpu_micros(0);
  reread($cpu_counter) =~ /(\d+)/;
  return $1 / $cpu_divisor - $own;
}

# By any OOM killer: in the cell if it has a cgroup, and else on the whole machine.
sub oom_kills { return ($oom_counter ? reread($oom_counter) : slurp('/proc/vmstat')) =~ /^oom_kill (\d+)/m ? $1 : 0 }

sub times_at_limit { return $oom_counter && reread($oom_counter) =~ /^oom (\d+)/m ? $1 : 0 }

# `memory` if a process was killed at the cell's own limit, and `starved` if the machine ran out first.
sub oom_verdict {
  return undef if !$oom_counter && !$saw_sigkill || oom_kills() == $oom_mark;
  my $at_limit =
    $peak_counter ? reread($peak_counter) > $setting{cell_bytes} - $PEAK_SLACK_BYTES : times_at_limit() > $limit_mark;
  return $at_limit ? 'memory' : 'starved';
}

# The CPU time since the last answer, whether the memory is too much, and without /proc whether it wants to run.
sub measure {
  my ($micros, $over_memory, $busy);
  if ($has_proc) {
    $micros = defined $tracee_events ? traced_cpu_micros() : $cpu_counter ? counted_cpu_micros() : sampled_cpu_micros(3);
    $over_memory = check_memory($micros);
  } else {
    ($micros, my $bytes, $busy) = survey_by_ps();
    ($over_memory, $peak_bytes) = ($bytes > $setting{memory_bytes}, most($peak_bytes, $bytes));
  }
  # Time that sampling has lost sight of is no refund.
  $cpu_mark -= $cpu_seen - $micros if !$cpu_counter && $micros < $cpu_seen;
  $cpu_seen = $micros;
  return ($micros > $cpu_mark ? $micros - $cpu_mark : 0, $over_memory, $busy);
}
