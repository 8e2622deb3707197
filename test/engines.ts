// Small engines in Perl, which need no build.

const engine = (
  name,
  { atStart = '', eachMove = '', options = [], commands = '', choose },
) => `#!/usr/bin/env perl
$| = 1;
sub burn { my $end = (times)[0] + (times)[1] + $_[0]; 1 while (times)[0] + (times)[1] < $end }
sub nap { select undef, undef, undef, $_[0] }
${atStart};
while (<STDIN>) {
  print STDERR $_ if /^(setoption|go|${name}newgame)/;
  if (/^${name}$/) { print ${options.map((option) => `"option name ${option}\\n", `).join('')}"${name}ok\\n" }
  elsif (/^isready/) { print "readyok\\n" }
  elsif (/^setoption name (.*) value (.*)/) { $option{$1} = $2 }
  elsif (/^position (.*?)(?: moves (.*))?$/) { ($start, @moves) = ($1, split ' ', $2) }
  elsif (/^go/) { $turn++; $move = ${choose}; { ${eachMove}; } print "bestmove $move\\n" }
  elsif (/^quit/) { exit }
  ${commands}
}
`;

/** Two of them draw by repetition in 8 plies. `eachMove` may set another `$move`. It logs what it is told. */
export const uciEngine = (eachMove = '', more = {}) =>
  engine('uci', { eachMove, choose: '(qw(g1f3 g8f6 f3g1 f6g8))[@moves % 4]', ...more });

/**
 * Of a heap, by default 10, each side takes one, two or three, and moves again after three. Whoever takes the last wins.
 * `onIllegal` is what it does as a referee with any other move, before it passes over that.
 */
export const ugiEngine = (eachMove = '', { onIllegal = '', ...more } = {}) =>
  engine('ugi', {
    eachMove,
    choose: '1',
    commands: `elsif (/^query (\\w+)/) {
      my $question = $1;
      my ($heap, $first, $last) = ($start =~ /(\\d+)/ ? $1 : 10, 1);
      for (@moves) {
        if (!/^[123]$/ || $_ > $heap) { ${onIllegal}; next }
        ($heap, $last) = ($heap - $_, $first);
        $first = !$first if $_ < 3;
      }
      print 'response ', {
        p1turn => $first ? 'true' : 'false', gameover => $heap ? 'false' : 'true',
        result => $heap ? 'none' : $last ? 'p1win' : 'p2win', moves => join(' ', grep { $_ <= $heap } 1 .. 3),
      }->{$question}, "\\n";
    }`,
    ...more,
  });
