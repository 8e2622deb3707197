
# ---- Relaying HTTP
#
# For a bot that is a server. supervisor.ts joins this to supervisor.pl, whose variables it shares.
# Each request gets a connection of its own, which stands in for the bot's stdin and stdout. Bytes
# pass as they are: only enough is read of a response to see where it ends.

sub loopback_address {
  my ($port, $six) = @_;
  return $six ? Socket::pack_sockaddr_in6($port, Socket::IN6ADDR_LOOPBACK())
    : Socket::pack_sockaddr_in($port, Socket::INADDR_LOOPBACK());
}

# One that the system has just found free, since without a sandbox all cells share a loopback.
sub free_port {
  require Socket;
  my $probe;
  socket($probe, Socket::AF_INET(), Socket::SOCK_STREAM(), 0) && bind($probe, loopback_address(0))
    or die "the cell has no loopback: $!\n";
  return (Socket::unpack_sockaddr_in(getsockname $probe))[0];
}

sub listeners_by_lsof {
  my $six;
  return map { $six = $1 == 6 if /^tIPv(\d)/; /^n.*:(\d+)$/ ? [$1, loopback_address($1, $six)] : () }
    `lsof -nP -a -g $leader -iTCP -sTCP:LISTEN -F tn 2>/dev/null`;
}

# Each as its port and an address. Only the bot's own, so that no other program is ever called.
sub listeners {
  return listeners_by_lsof() if !$has_proc;
  my %own = map { (readlink($_) // '') => 1 } map { my $fds = "/proc/$_/fd"; map { "$fds/$_" } entries($fds) }
    $confined ? () : grep { /^\d/ && !$foreign{$_} && (stat_fields("/proc/$_"))[2] == $leader } entries('/proc');
  my @found;
  for (map { split /\n/, slurp("/proc/net/$_") } 'tcp', 'tcp6') {
    my (undef, $local, undef, $state, @rest) = split;
    next if $state ne '0A' || !$confined && !$own{"socket:[$rest[5]]"};
    my ($host, $port) = split /:/, $local;
    ($host, $port) = (pack('L*', map { hex } $host =~ /.{8}/g), hex $port);
    my $six = length $host > 4;
    # A container may lack ::1, and a server on :: mostly takes IPv4 too.
    push @found, map { [$port, $_] } $host !~ /[^\0]/ ? map { loopback_address($port, $_) } $six, $six ? 0 : ()
      : $six ? Socket::pack_sockaddr_in6($port, $host) : Socket::pack_sockaddr_in($port, $host);
  }
  return @found;
}

sub connect_to {
  my ($address) = @_;
  socket(my $socket, Socket::sockaddr_family($address), Socket::SOCK_STREAM(), 0) or return 0;
  fcntl($socket, F_SETFL, O_NONBLOCK);
  # Closed by a reset, which leaves nothing on the port to keep the next match's server off it.
  setsockopt($socket, Socket::SOL_SOCKET(), Socket::SO_LINGER(), pack 'ii', 1, 0);
  connect($socket, $address) or select(undef, my $writable = bits($socket), undef, $TICK_MS / 1000);
  return 0 if !getpeername $socket;
  ($stdin, $stdout, $unsent, @relay{'address', 'sent'}) = ($socket, $socket, $relay{request}, $address, 1);
  return 1;
}

sub begin_request {
  ($stdin, $stdout, $heard, @relay{'request', 'sent', 'ticks_open'}) = (undef, undef, '', $_[0], 0, 0);
  connect_to($relay{address}) if $relay{address};
}

# Once a tick. Another port than PORT is taken only when the bot has settled, or has had half a second
# to: it may be a side door, opened first.
sub find_server {
  my ($idle) = @_;
  my @all = sort { $a->[0] <=> $b->[0] } listeners() or return;
  my @told = grep { $_->[0] == $relay{port} } @all;
  for (@told ? @told : $idle || ++$relay{ticks_open} > 25 ? @all : ()) { last if connect_to($_->[1]) }
}

# Some servers leave the connection open, though the request tells them to close it.
sub response_is_whole {
  return length $heard if !$stdout;
  my ($head) = substr($heard, 0, 65536) =~ /\A((?:HTTP\S+ 1\d\d.*?\n\r?\n)*+.*?\n\r?\n)/s or return 0;
  return substr($heard, -7) eq "\r\n0\r\n\r\n" if $head =~ /^transfer-encoding:.*chunked/im;
  return $head =~ /^content-length:\s*(\d+)/im && length $heard >= length($head) + $1;
}
