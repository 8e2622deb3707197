# Takes what a bot's limits promise: threads, memory and scratch space, given in this order. See control.ts.
use strict;
use POSIX ();

my ($threads, $memory_mb, $scratch_mb) = @ARGV;
my $FILES = 200;
my $MOST_WRITTEN_MB = 32;

pipe(my $wait, my $release) or die "cannot make a pipe: $!\n";
for my $number (2 .. $threads) {
  my $pid = fork() // die "cannot start process $number of $threads: $!. See ulimit -u, and the cgroup's pids.max\n";
  next if $pid;
  close $release;
  sysread $wait, my $nothing, 1;
  POSIX::_exit(0);
}
close $release;
1 while wait > 0;

my @files;
open($files[$_], '<', '/dev/null') or die "cannot open $FILES files: $!\n" for 1 .. $FILES;

# Room to read into is allocated and never touched. Without it Perl ends with "Out of memory!".
sysread $files[1], my $room, $memory_mb * 2**20;

my $block = 'x' x 2**19;
open(my $scratch, '>', 'scratch') or die "cannot make a file: $!\n";
for (1 .. ($scratch_mb < $MOST_WRITTEN_MB ? $scratch_mb : $MOST_WRITTEN_MB)) {
  print {$scratch} $block or die "cannot write a file: $!\n";
}
close $scratch or die "cannot write a file: $!\n";
