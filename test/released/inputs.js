// The bots and the game that were pinned. Their bytes enter hashes, so add to them and change none.

const PICK = 'legal[Math.floor(Math.random() * legal.length)]';

export const INPUTS = {
  // These play any game.
  'dice.js': `export const act = ({ legal }) => ${PICK};\n`,
  'first.js': 'export const act = ({ legal }) => legal[0];\n',
  'last.js': 'export const act = ({ legal }) => legal[legal.length - 1];\n',
  'chatty.js': `export function act({ legal }) {
  const action = ${PICK};
  console.log('I choose', JSON.stringify(action));
  return action;
}
`,
  'crasher.js': `export function act() {
  throw new Error('never starts');
}
`,
  'wrong.js': "export const act = () => 'no such move';\n",
  'unparsable.js': 'export const act = ({ legal }) => legal[0;\n',
  'rows.csv': 'first,second,result\na,b,1-0\nb,a,0.5\nb,c,1-0\nc,a,1-0\na,c,1-0\nc,b,0.5\n',

  'edited/hero.js': `export const act = ({ legal }) => (Math.random() < 0.3 ? ${PICK} : legal[2] ?? legal[0]);\n`,
  'hero.js': `export const act = ({ legal }) => (Math.random() < 0.8 ? ${PICK} : legal[0]);\n`,

  'stacker/bot.js': `export const act = ({ legal }) =>
  Math.random() < PARAMETERS.focus ? legal[Math.min(PARAMETERS.column, legal.length - 1)] : ${PICK};
`,
  'stacker/bot.yaml': `parameters:
  focus: { value: 0.2, min: 0, max: 1 }
  column: { value: 1, min: 0, max: 6, integer: true }
`,

  // It beats a random bot in Connect 4 when it starts, but its crashes, which are all alike, lose it 7 matches in 10.
  'flaky.js': `const starts = Math.random() >= 0.7;
export function act({ seat, view: { columns }, legal }) {
  if (!starts) throw new Error('did not start');
  const run = (x, y, dx, dy, who) => (columns[x + dx]?.[y + dy] === who ? 1 + run(x + dx, y + dy, dx, dy, who) : 0);
  const line = (move, who) => {
    const [x, y] = [move - 1, columns[move - 1].length];
    const ways = [[1, 0], [0, 1], [1, 1], [1, -1]];
    return Math.max(...ways.map(([dx, dy]) => run(x, y, dx, dy, who) + run(x, y, -dx, -dy, who)));
  };
  const worth = (move) => (line(move, seat) >= 3 ? 12 : line(move, 1 - seat) >= 3 ? 8 : line(move, seat));
  const worths = legal.map((move) => worth(move) + 1.5 * Math.random());
  return legal[worths.indexOf(Math.max(...worths))];
}
`,

  // A process, which seeds its generator with what it is handed.
  'seeded/bot': `#!/usr/bin/env perl
$| = 1;
my $state = $ENV{LUDUS_SEED} % 2147483646 + 1;
print STDERR "my seed is $ENV{LUDUS_SEED}\\n";
my @heights;
while (my $line = <STDIN>) {
  last if $line > 9;
  $heights[$line]++;
  my @open = grep { $heights[$_] < 5 } 1 .. 9;
  $state = $state * 48271 % 2147483647;
  my $column = $open[$state % @open];
  $heights[$column]++;
  print "$column\\n";
}
`,
  // Its fault shows only in a worker's build.
  'unbuilt/bot': '#!/bin/sh\n',
  'unbuilt/bot.yaml': 'build: "echo no such compiler >&2; exit 1"\nrun: ./bot\n',

  // A game without chance for up to four seats. Whoever takes the last stone wins.
  'stones/game.js': `import { defineGame, rankByScore } from 'ludus';

export default defineGame({
  name: 'stones',
  seats: { min: 2, max: 4 },
  options: { pile: { kind: 'integer', min: 1, max: 99, default: 21, summary: 'stones at the start' } },
  setup: (seats, { pile }) => ({ seats, pile, next: 0, last: 0 }),
  toAct: ({ next }) => [next],
  legalActions: ({ pile }) => [1, 2, 3].filter((take) => take <= pile),
  apply(state, turn) {
    state.pile -= turn[state.next] ?? 0;
    state.last = state.next;
    state.next = (state.next + 1) % state.seats;
  },
  outcome: ({ seats, pile, last }) =>
    pile > 0 ? undefined : rankByScore(Array.from({ length: seats }, (_, seat) => Number(seat === last))),
});
`,
  'shaky.js': `const starts = Math.random() >= 0.7;
export function act({ view, legal }) {
  if (!starts) throw new Error('did not start');
  return view.pile <= 3 ? view.pile : ${PICK};
}
`,
};
