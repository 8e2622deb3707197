// Evaluations under an explicit seed, whose matches and reuse identities must never move.

const UNDER_TWO_SEEDS = [
  'run fruitbots dice.js builtin:nearest --matches 6',
  'run filler dice.js builtin:centre --matches 2',
  'run criss-cross dice.js builtin:starter --matches 4',
  'run hive dice.js builtin:random --matches 4 --set maxPlies=30',
  'run poker dice.js builtin:odds --matches 6 --set hands=10',
  'run poker-table dice.js builtin:random builtin:odds --matches 6 --set hands=10',
  'run connect4 dice.js builtin:random ./seeded --matches 12',
  'run uno dice.js builtin:random builtin:tactician --matches 6',
  'compare connect4 ./stacker dice.js --bot stacker.parameters.focus=0.5 --elo1 25',
  'judge poker dice.js first.js --against builtin:random --need 2/3 --set hands=4,8',
  'tune connect4 ./stacker --matches 32 --max-matches 20',
];

export const SEEDED_COMMANDS = [
  ...[1, 20_260_101].flatMap((seed) => UNDER_TWO_SEEDS.map((each) => `${each} --seed ${seed}`)),
  'run uno builtin:tactician dice.js builtin:random first.js --seats 3 --matches 12 --seed 7',
  'run ./stones dice.js chatty.js --matches 6 --set pile=30 --seed 7',
  'run connect4 opener=chatty.js dice.js --bot opener.seats=1 --matches 6 --seed 7',
  'run connect4 bold=./stacker ./stacker --bot bold.parameters.focus=0.9 --matches 6 --seed 7',
  'run connect4 wrong.js dice.js --on-illegal substitute --move-ms 700 --memory-mb 64 --matches 6 --seed 7',
  'compare fruitbots dice.js first.js --against builtin:random chatty.js --max-matches 48 --seed 7',
  'compare uno dice.js builtin:random --seats 3 --max-matches 12 --seed 7',
  'tune connect4 ./stacker --against builtin:random --matches 32 --max-matches 16 --seed 7',
  // Without a seed, these play seed 1.
  'run connect4 dice.js builtin:random --matches 6',
  'run fruitbots',
];

const LINES = [
  { bots: ['builtin:random', 'builtin:odds'], seed: 11, options: { hands: 5 } },
  { bots: ['builtin:odds', 'builtin:random'], options: { hands: 6 } },
  { bots: ['builtin:random', 'builtin:odds'], options: { hands: 5 } },
  { bots: ['builtin:random', 'builtin:random'], options: { hands: 5 } },
];

export const SEEDED_LISTS = ['game=poker&seed=1', 'game=poker&seed=20260101'];

const readIdentities = (user, id) =>
  user
    .readRows(
      `select identity, shift from pairings join evaluations on evaluations.number = pairings.evaluation
       where id = ? order by pairing`,
      id,
    )
    .map(({ identity, shift }) => `${identity} ${shift}`);

function outcomeOf(user, { evaluation, digest, matches, verdict, counts, values, comparison }) {
  return {
    digest,
    matches,
    ...(counts && { verdict, counts }),
    ...(values && { values, comparison: outcomeOf(user, comparison) }),
    identities: readIdentities(user, evaluation),
  };
}

export const playCommand = async (user, command) => outcomeOf(user, await user.json(command));

export async function playList(user, admin, query) {
  const { id, summary, played } = await admin.ended((await admin.postList(query, LINES)).id);
  return outcomeOf(user, { evaluation: id, digest: summary.digest, matches: played });
}
