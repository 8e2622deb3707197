
# ---- Waits for a core
#
# Linux keeps, for each thread, how long it has run and how long it has been ready but not running. Of the second,
# whatever the cell's own work could explain is left out, so that a bot cannot look starved by crowding itself.
# supervisor.ts joins this to supervisor.pl.

# A thread that ends takes its figures with it, and some engines start one for each move.
my $LOOK_EVERY_MICROS = 4000;
my (%times_before, %times_now, $own_micros_before, $looked_at_micros);

sub wall_micros { return read_clock(1) // 0 }

sub look_at_threads {
  for my $pid (bot_processes()) {
    for my $tid (entries("/proc/$pid/task")) {
      my ($ran, $waited) = split ' ', slurp("/proc/$pid/task/$tid/schedstat");
      $times_now{$tid} = [$ran / 1000, $waited / 1000] if defined $waited;
    }
  }
  $looked_at_micros = wall_micros();
}

sub glance_at_threads { look_at_threads() if wall_micros() - $looked_at_micros > $LOOK_EVERY_MICROS }

sub begin_waits {
  %times_now = ();
  look_at_threads();
  (%times_before) = %times_now;
  $own_micros_before = process_cpu_micros(0);
}

# Of any one thread in this turn.
sub longest_run_micros { return most(0, map { $times_now{$_}[0] - ($times_before{$_} // [0])->[0] } keys %times_now) }

# The mean wait of the threads that did most of the thinking, one for each core. It is given the bot's CPU time.
sub waited_micros {
  my ($spent) = @_;
  my @threads = sort { $b->[0] <=> $a->[0] }
    map { my ($now, $before) = ($times_now{$_}, $times_before{$_}); [map { $now->[$_] - $before->[$_] } 0, 1] } keys %times_now;
  splice @threads, $pace{cores} if @threads > $pace{cores};
  my ($crowding, $waited) = ($spent + process_cpu_micros(0) - $own_micros_before, 0);
  $crowding -= $_->[0] for @threads;
  my $all_ran = 0;
  # Weighted, since a bot may leave some of its cores to threads that sleep.
  for (@threads) { $waited += $_->[0] * most(0, $_->[1] - most(0, $crowding)); $all_ran += $_->[0] }
  return $all_ran > 0 ? $waited / $all_ran : 0;
}
