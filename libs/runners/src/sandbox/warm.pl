
# ---- The warm interpreter
#
# A process that has started a bot's runtime and has run none of the bot's code. Each match's process
# is a fork of it, and our own child. If it is lost, for whatever reason, matches start cold.
# supervisor.ts joins this to supervisor.pl.
#
# It is sent its settings as words, and answers with a line: the CPU time that its start took. Then
# each byte makes it fork. The fork makes its own pipes, answers with its id, and reads the match's
# variables as words from its new stdin. So the warm interpreter never hears anything of a match.

my $WARM_PATIENCE_S = 30;
my $MOST_KILL_ROUNDS = 100;

sub as_words { my $text = join "\0", @_; return sprintf('%0*d', $LENGTH_DIGITS, length $text) . $text }

# Such a cell has room for one more process. While the warm interpreter does not take it, a zombie
# does, so that a bot has as many in every match. It sends no signal, so `reap` passes it over.
sub hold_place {
  return if !$setting{warms} || $warm{pid} || $placeholder;
  $placeholder = syscall($setting{clone} + 0, 0, 0, 0, 0, 0) or POSIX::_exit(0);
  undef $placeholder if $placeholder < 0;
}

sub free_place {
  syscall($setting{wait4} + 0, $placeholder + 0, 0, $WALL, 0) if $placeholder;
  undef $placeholder;
}

sub forget_warm {
  $warm_saw_oom = $leader && $oom_counter && oom_kills() != $oom_mark;
  %warm = ();
  hold_place();
}

sub dismiss_warm {
  kill 'KILL', $warm{pid};
  waitpid $warm{pid}, 0;
  forget_warm();
}

# The number that it says, or nothing if it has ended or says anything else.
sub hear_warm {
  for (1 .. $WARM_PATIENCE_S) {
    next if select(my $readable = "\1" | bits($warm{output}), undef, undef, 1) <= 0;
    quit() if vec($readable, 0, 1);
    sysread $warm{output}, my $line, 64;
    return $line =~ /\A(\d+)\n\z/ ? $1 : undef;
  }
  return undef;
}

# Takes a file for the scratch folder, the interpreter's own settings, and words as for `start`.
sub warm_up {
  my ($text, $most_micros) = @_;
  my ($name, $source, $settings, @words) = split /\0/, $text, -1;
  my ($work, @pipes) = make_work_folder();
  open(my $file, '>', "$setting{scratch}/$name") or return;
  syswrite($file, $source) && close $file or return;
  pipe($pipes[0], my $input) && pipe(my $output, $pipes[1]) or return;
  @pipes[2, 3] = @pipes[1, 1];
  my $filter = defined $tracee_events ? $setting{seccomp_traced} : '';
  free_place();
  my $pid = fork() // return;
  if ($pid == 0) {
    # It is not traced, since a tracee cannot hide its memory. Each fork is, and adds the filter for that.
    if (defined $tracee_events) {
      POSIX::sigprocmask(POSIX::SIG_UNBLOCK(), $child_signal);
      install_filter($setting{seccomp}) or POSIX::_exit(1);
    }
    undef $tracee_events;
    become_bot($work, \@pipes, @words);
  }
  @pipes = ();
  %warm = (pid => $pid, input => $input, output => $output);
  my $numbers = "@setting{qw(clone prctl get_robust_list set_robust_list)}";
  syswrite $input, as_words($numbers, $filter, split /\n/, $settings);
  my $micros = hear_warm() // return dismiss_warm();
  $warm{micros} = $micros < $most_micros ? $micros : $most_micros;
  $warm{bytes} = sizes_in("/proc/$pid/status")->{RssAnon};
  # It is dismissed once a bot holds half of the limit, which must still leave room for both.
  dismiss_warm() if $warm{bytes} > $setting{memory_bytes} / 4;
}

# Says whether the match's process has been forked.
sub start_warm {
  my ($words) = @_;
  # The last match's bot may have stopped it.
  kill 'CONT', $warm{pid};
  my $pid = syswrite($warm{input}, '!') && hear_warm();
  my $open = sub { sysopen(my $pipe, "/proc/$pid/fd/$_[0]", $_[1] | O_NONBLOCK) or return undef; return $pipe };
  ($stdin, $stdout, $stderr) = ($open->(0, O_WRONLY), $open->(1, O_RDONLY), $open->(2, O_RDONLY)) if $pid;
  if (!$stdin || !$stdout || !$stderr || defined $tracee_events && !seize($pid)) {
    signal_all('KILL');
    reap(0);
    return 0;
  }
  ($leader, $forked, $unsent) = ($pid, 1, as_words($words =~ s/\0\0.*//sr));
  # The start that it was spared counts towards its first move, as in a new process.
  $cpu_mark -= $warm{micros};
  return 1;
}

# Ends the bot's processes one by one, and says whether none is left. None can slip through the
# listing, since each descends from a child of ours, which stays until we reap it.
sub kill_all_but_warm {
  my ($first) = @_;
  for (1 .. $MOST_KILL_ROUNDS) {
    my @left = bot_processes() or return 1;
    kill 'KILL', @left;
    if ($first && grep { $_ == $first } @left) { await_child() } else { select undef, undef, undef, 0.001 }
    reap(POSIX::WNOHANG());
  }
  return 0;
}

# Returns once a child or a tracee has something to tell, which it leaves for `reap`.
sub await_child { my $info = "\0" x 128; syscall($setting{waitid} + 0, 0, 0, $info, $WEXITED | $WNOWAIT, 0) }
