import { packBot } from '@ludus/programs';
import { Arena, Sandboxes, readSandboxSettings } from '@ludus/runners';
import { sidesOf } from './arena.ts';
import { botFiles } from './files.ts';
import { bundledGame, conditionsFor } from './games.ts';

/** A Connect 4 bot that fills the columns from the left, and runs this before each answer. It needs no build. */
export const perlBot = (eachTurn = '', atStart = '') => `#!/usr/bin/env perl
use POSIX (); $| = 1;
sub burn { my $end = (times)[0] + (times)[1] + $_[0]; 1 while (times)[0] + (times)[1] < $end }
sub nap { select undef, undef, undef, $_[0] }
${atStart};
while (my $line = <STDIN>) {
  if ($line > 9) { print STDERR "heard $line" if $tell; last }
  $heights[$line]++; $turn++;
  { ${eachTurn}; }
  my ($column) = grep { $heights[$_] < 5 } 1 .. 9;
  $heights[$column]++;
  print "$column\\n";
}
`;

/** The same as an isolate's script, in which `eachTurn` may set another `column`. `line` is 0 if it opens the game. */
export const isolateScript = (eachTurn = '', atStart = '') => `const heights = Array(10).fill(0);
  let turn = 0;
  ${atStart}
  function onLine(line) {
    if (line > 9) return;
    heights[line]++, turn++;
    let column = heights.findIndex((height, index) => index > 0 && height < 5);
    ${eachTurn};
    return heights[column]++, column;
  }`;

/** Says what it leaves out, and in CI leaves nothing out. */
export async function sandboxWorks(environment) {
  const [{ name, works, detail }] = await new Sandboxes(
    readSandboxSettings({ ...process.env, ...environment }),
  ).report();
  if (!works && process.env.CI) throw new Error(`In CI every sandbox must work: ${detail}`);
  if (!works) console.warn(`Left out tests that need ${name}: ${detail}`);
  return works;
}

/** Each way in which a process is confined, as the settings that choose it. */
export const CONFINEMENTS = [
  { title: 'bubblewrap', LUDUS_SANDBOX: 'bubblewrap' },
  { title: 'bubblewrap without cgroups', LUDUS_SANDBOX: 'bubblewrap', LUDUS_CGROUP: 'off' },
  { title: 'Docker', LUDUS_SANDBOX: 'docker' },
];
export const UNDER_BUBBLEWRAP = CONFINEMENTS.filter((each) => each.LUDUS_SANDBOX === 'bubblewrap');

export async function workingSetups(setups) {
  const works = await Promise.all(setups.map(sandboxWorks));
  return setups.filter((_, index) => works[index]);
}

/** An arena for Connect 4 bots, to be closed by the caller. */
export function processArena(environment, buildFolder) {
  const packages = new Map();
  const doubts = [];
  const arena = new Arena({
    sandbox: { ...readSandboxSettings({ ...process.env, ...environment }), buildFolder },
    readPackage: async (hash) => packages.get(hash),
    onDoubt: (reason) => doubts.push(reason),
  });

  /** A bot is a Perl script, or its files by path. */
  async function add(bot) {
    const files = botFiles(typeof bot === 'string' ? { bot } : bot);
    const { hash, bytes } = await packBot(bundledGame('connect4'), files, {});
    packages.set(hash, bytes);
    return hash;
  }

  /** In each match, `mine` is what the first bot did, in whichever seat, and `theirs` the second. */
  async function play(bots, { count = 1, signal, keyed, ...request } = {}) {
    const conditions = { ...conditionsFor({ game: 'connect4', ...request }), keyed };
    const hashes = await Promise.all(bots.map(add));
    const played = [];
    while (played.length < count) {
      const range = { conditions, hashes, seed: 1, first: played.length, end: count };
      played.push(...(await arena.play(range, signal)));
    }
    return played.map(sidesOf);
  }
  const check = async (bot) => arena.check(conditionsFor({ game: 'connect4' }), await add(bot));
  return { arena, doubts, play, check };
}
