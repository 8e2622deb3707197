
# ---- The bot's log
#
# Only its end is kept. Lines such as "[TDATA] width = 12" give attributes, so those that are cut off are
# summed up and put back in front of it. supervisor.ts joins this to supervisor.pl.

my $MAX_ATTRIBUTES = 512;
my $MAX_ATTRIBUTE_LINE = 400;
# The start of the line that goes on in the log, and the attributes in all that was cut.
my ($cut_line, @attribute_keys, @attribute_counts, %attributes) = ('');

# Keeps each key's last value, or its sum.
sub keep_attribute {
  my ($tag, $adds, $rest, $value) = @_;
  my $key = ($tag || 'T') . $rest;
  my $known = $attributes{$key};
  # Keys of single turns have room of their own.
  return if !$known && $attribute_counts[$rest =~ /\A\[|\.\d+\z/ ? 1 : 0]++ >= $MAX_ATTRIBUTES;
  push @attribute_keys, $key if !$known;
  my $sums = $adds && $known && 2 == grep { /\A[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\z/i } $value, $known->[1];
  $attributes{$key} = $sums ? [$known->[0], $known->[1] + $value] : [$known ? '' : $adds, $value];
}

sub cut_log {
  my $cut = $cut_line . substr $log, 0, length($log) - $setting{log_bytes}, '';
  $cut_line = substr $cut, 1 + rindex($cut, "\n"), $MAX_ATTRIBUTE_LINE;
  keep_attribute("$1", "$2", "$3 $4", "$5")
    while $cut =~ /^(?=.{0,$MAX_ATTRIBUTE_LINE}\n)\[([PT]?)DATA(\+?)\]((?:\[\d+\])?)[ \t]*([^\s=]+)[ \t]*=[ \t]*(.*\S)/mga;
}

sub take_log {
  # The rest of a line that was cut must not pass for a line of its own.
  my $start = $cut_line =~ /\A\[/ || length $cut_line && $log =~ /\A\[/ ? $cut_line : '';
  my @lines = map { sprintf "[%sDATA%s]%s = %s\n", substr($_, 0, 1), $attributes{$_}[0], substr($_, 1), $attributes{$_}[1] }
    @attribute_keys;
  my $whole = join '', @lines, $start, $log;
  ($cut_line, $log, @attribute_keys, @attribute_counts, %attributes) = ('') x 2;
  return $whole;
}
