
# ---- Counting memory, where no cgroup does
#
# Adds up every place in which a bot can keep data: its processes, shared mappings, scratch files, pipes
# and sockets. What cannot be read off is counted at the most that it may hold, and seccomp.ts closes
# the ways to raise that most. supervisor.ts joins this to supervisor.pl.

# Memory grows only by work, so a bot that has done less than this since the last count is not counted again.
my $RECOUNT_AFTER_MICROS = 2000;
my $PIPE_BYTES = 16 * $page_bytes;
my $INODE_BYTES = 1024;
# RLIMIT_NOFILE, and one more message of descriptors.
my $MOST_FILES_IN_FLIGHT = 1024 + 253;
my $NEGLIGIBLE_TCP_BYTES = 4 * 2**20;
my $MOST_SHARED_MAPPINGS = 10_000;
my $SHARED_MAPPING = qr{^(\w+)-(\w+) ...s (\w+) \S+ (\d+) +(?:/dev/zero \(deleted\)|\[anon_shmem:)}m;
my $KCMP_VM = 1;

# A socket takes one more message while its buffer is not quite full.
my $socket_bytes = 2 * most(212_992, map { slurp("/proc/sys/net/core/${_}mem_default") + 0 } 'r', 'w');
my ($over_memory, $counted_at, $most_mapped_bytes, %shared_length);

sub most { my $most = shift; $_ > $most and $most = $_ for @_; return $most }

sub forget_memory { ($over_memory, $counted_at, $most_mapped_bytes, %shared_length) = (0, $_[0], 0) }

sub sizes_in { my %kb = slurp($_[0]) =~ /^(\w+):\s+(\d+) kB$/mg; $_ *= 1024 for values %kb; return \%kb }

# The sizes of a process and where to read more. Once its first thread has ended, only the others show them.
sub inspect {
  my ($pid) = @_;
  my $sizes = sizes_in("/proc/$pid/status");
  return { %$sizes, id => $pid } if %$sizes;
  for my $tid (entries("/proc/$pid/task")) {
    $sizes = sizes_in("/proc/$tid/status");
    return { %$sizes, id => $tid } if %$sizes;
  }
  return;
}

# As a process does that runs a file without the right to read it.
sub hides_its_memory { return $setting{watches_memory} && !opendir(my $files, "/proc/$_[0]/fd") && inspect($_[0]) }

# Pages of a shared mapping may be in no process's page table, and all stay while any part is mapped.
# So it counts at the length with which it was made.
sub note_shared_mapping {
  my ($tid, $address, $length) = @_;
  return if !$setting{watches_memory} || $address < 0;
  my $start = sprintf '%08x', $address;
  my ($line) = slurp("/proc/$tid/maps") =~ /^($start-.*)/m;
  my (undef, undef, undef, $inode) = $line =~ $SHARED_MAPPING;
  # A file's pages count where the file does.
  return if defined $line && !$inode;
  $shared_length{ $inode // 0 } = most($length, $shared_length{ $inode // 0 });
  $over_memory ||= holds_too_much();
}

sub shared_bytes {
  return 0 if !%shared_length;
  # Under 0 is the longest that another thread moved before we saw it.
  my %mapped = (0 => $shared_length{0});
  for my $process (@_) {
    my $maps = slurp("/proc/$process->{id}/maps");
    $mapped{$4} = most(hex($2) - hex($1) + hex($3), $mapped{$4}, $shared_length{$4}) while $maps =~ /$SHARED_MAPPING/g;
  }
  %shared_length = %mapped if keys %shared_length > $MOST_SHARED_MAPPINGS;
  my $bytes = 0;
  $bytes += $_ for values %mapped;
  return $bytes;
}

sub scratch_bytes {
  my $bytes = 0;
  for my $folder ($setting{scratch}, '/dev/shm') {
    my ($path, $statfs) = ($folder, "\0" x 120);
    next if syscall($setting{statfs} + 0, $path, $statfs) < 0;
    my ($block_bytes, $blocks, $free_blocks, $inodes, $free_inodes) = unpack 'x8 Q3 x8 Q2', $statfs;
    $bytes += ($blocks - $free_blocks) * $block_bytes + ($inodes - $free_inodes) * $INODE_BYTES;
  }
  return $bytes;
}

sub tcp_bytes {
  # These pages are the whole machine's, but far quicker to read than the cell's own.
  my ($sockets, $pages) = slurp('/proc/net/sockstat') =~ /^sockets: used (\d+)\nTCP:.* mem (\d+)/;
  return 0 if !$sockets || $pages * $page_bytes < $NEGLIGIBLE_TCP_BYTES;
  my ($bytes, $tables) = (0, slurp('/proc/net/tcp') . slurp('/proc/net/tcp6'));
  $bytes += hex($1) + hex($2) while $tables =~ /^ *\d+: \S+ \S+ \w+ (\w+):(\w+)/mg;
  return $bytes;
}

sub pipe_and_socket_bytes {
  my (%pipes, %files_in_socket);
  for my $folder (map { "/proc/$_->{id}" } @_) {
    for my $fd (entries("$folder/fd")) {
      my ($device, $inode) = stat "$folder/fd/$fd" or next;
      # All terminals are opened through one file.
      if (-p _ || -c _) { $pipes{ -p _ ? "$device $inode" : "$folder $fd" } = 1 }
      elsif (-S _) { $files_in_socket{$inode} //= slurp("$folder/fdinfo/$fd") =~ /^scm_fds: (\d+)/m ? $1 : 0 }
    }
  }
  # With those that are closed but still hold data, or wait to be accepted.
  my ($sockets) = slurp('/proc/net/sockstat') =~ /^sockets: used (\d+)/;
  my $in_flight = 0;
  $in_flight += $_ for values %files_in_socket;
  # A socket that is itself in flight can carry more, out of our sight.
  $in_flight = $MOST_FILES_IN_FLIGHT if $in_flight && $sockets > keys %files_in_socket;
  return (keys(%pipes) + $in_flight) * $PIPE_BYTES + $sockets * $socket_bytes;
}

# Slow, but counts once what a fork has left shared, and what a child of vfork only borrows.
sub proportional_bytes {
  my ($bytes, @counted) = (0);
  for my $process (@_) {
    my $id = $process->{id} + 0;
    next if $confined && grep { syscall($setting{kcmp} + 0, $id, $_, $KCMP_VM, 0, 0) == 0 } @counted;
    push @counted, $id;
    my $rollup = sizes_in("/proc/$id/smaps_rollup");
    # Without it the process has just ended, or the kernel is old.
    my $now = defined $rollup->{Pss_Anon} ? $process : inspect($id) // next;
    $bytes += ($rollup->{Pss_Anon} // $now->{RssAnon}) + ($rollup->{SwapPss} // $now->{VmSwap}) + $now->{VmPTE};
  }
  return $bytes;
}

sub holds_more_than {
  my ($room) = @_;
  my @processes = map { inspect($_) } bot_processes();
  # The kernel notes each process's peak, with the files that it has mapped, which cost nothing.
  $most_mapped_bytes = most($most_mapped_bytes, map { $_->{RssFile} } @processes);
  return 1 if grep { $_->{VmHWM} - $most_mapped_bytes > $room } @processes;
  if ($confined) {
    $room -= scratch_bytes() + tcp_bytes() + shared_bytes(@processes);
    $room -= pipe_and_socket_bytes(@processes) if $setting{watches_memory};
  }
  my $resident = 0;
  $resident += $_->{RssAnon} + $_->{VmSwap} + $_->{VmPTE} for @processes;
  # Twice, since the shares move while we read them.
  return $resident > $room && proportional_bytes(@processes) > $room && proportional_bytes(@processes) > $room;
}

sub holds_too_much {
  if ($warm{pid}) {
    return 0 if !holds_more_than($setting{memory_bytes} / 2);
    # Its copies of pages would count against the bot in a cgroup, and its shares for the bot here.
    dismiss_warm();
  }
  # A cgroup of version 1 counts all but TCP's buffers.
  my $counts = $setting{watches_memory} || $peak_counter && tcp_bytes() > $NEGLIGIBLE_TCP_BYTES;
  return $counts && holds_more_than($setting{memory_bytes});
}

# Says whether the bot has been over its limit in this match. It is given the bot's CPU time.
sub check_memory {
  my ($micros) = @_;
  return $over_memory if $over_memory || abs($micros - $counted_at) < $RECOUNT_AFTER_MICROS;
  $counted_at = $micros;
  return $over_memory = holds_too_much();
}
