// Has a release write a store with every kind of evaluation. Only the generator runs this.

import { until } from './checkout.js';
import { readStore } from './read-store.js';

const CLASSIC = '--set size=7x6';

/** By label: who runs the command, and the command. Tests run some of them again. */
export const COMMANDS = {
  'two seats': ['admin', 'run fruitbots builtin:random builtin:nearest --matches 12 --seed 7'],
  reusing: [
    'admin',
    'run fruitbots builtin:random builtin:nearest chatty.js --matches 36 --seed 7',
  ],
  'three seats': ['admin', 'run uno builtin:random builtin:tactician dice.js --matches 9 --seed 7'],
  poker: ['admin', 'run poker builtin:odds dice.js --matches 16 --set hands=8 --seed 7'],
  'poker at the default seed': [
    'admin',
    'run poker builtin:odds dice.js --matches 8 --set hands=8',
  ],
  'one side': [
    'admin',
    'run connect4 opener=chatty.js builtin:random dice.js --bot opener.seats=1 --matches 18 --seed 7',
  ],
  'own game': ['admin', 'run ./stones dice.js chatty.js --matches 12 --set pile=30 --seed 7'],
  process: ['admin', 'run connect4 ./seeded builtin:random --matches 6 --seed 7'],
  faults: ['admin', 'run fruitbots wrong.js crasher.js builtin:random --matches 12 --seed 7'],
  "a member's": ['ada', 'run connect4 ada-bot brian-bot builtin:random --matches 24 --seed 7'],
  comparison: [
    'admin',
    'compare fruitbots builtin:nearest builtin:random --elo1 100 --max-matches 40 --seed 7',
  ],
  'comparison against': [
    'admin',
    'compare connect4 ./stacker dice.js --bot stacker.parameters.focus=0.8 --against builtin:random chatty.js --elo1 150 --max-matches 160 --seed 7',
  ],
  "a member's comparison": ['ada', 'compare connect4 ada-bot ada-bot@1 --elo1 150'],
  judging: [
    'admin',
    'judge connect4 ada-bot brian-bot ./unbuilt unparsable.js --against builtin:random --need 2/3 --set size=9x5,7x6 --seed 7',
  ],
  "judging against a member's bot": [
    'admin',
    'judge connect4 ada-bot first.js --against brian-bot --need 3/5',
  ],
  tuning: ['admin', 'tune connect4 ./stacker --matches 40 --elo1 150 --max-matches 60 --seed 7'],

  // Alike matches were left out of these figures, which are therefore wrong.
  'flaky tournament': ['admin', `run connect4 flaky.js dice.js --matches 120 ${CLASSIC}`],
  'flaky comparison': ['admin', `compare connect4 flaky.js dice.js --elo1 50 ${CLASSIC}`],
  'flaky comparison against': [
    'admin',
    `compare connect4 flaky.js first.js --against last.js --elo1 100 ${CLASSIC}`,
  ],
  'flaky three seats': ['admin', 'run ./stones shaky.js dice.js chatty.js --matches 90'],
  'crashing comparison': ['admin', 'compare connect4 crasher.js dice.js'],
};

/** By name: the rest of `ladder create`. */
const LADDERS = {
  club: 'connect4 builtin:random --precision 10 --budget 20 --seed 7',
  cards: 'poker builtin:random builtin:odds dice.js --set hands=5 --budget 12',
  flaky: `connect4 flaky.js dice.js ${CLASSIC} --precision 5 --budget 120`,
};

async function addMembers({ admin, withToken }) {
  const made = await admin.post('tokens', { names: ['ada', 'brian', 'carol'] });
  const workers = await admin.post('tokens', { names: ['rack'], role: 'worker' });
  const all = [made, workers].flatMap((answer) => answer.tokens);
  await admin.json('tokens revoke carol');
  const tokens = Object.fromEntries(all.map(({ name, token }) => [name, token]));
  return { tokens, users: { admin, ada: withToken(tokens.ada), brian: withToken(tokens.brian) } };
}

const resting = (admin, name) =>
  until(`${name} to rest`, async () => (await admin.get(`ladders/${name}`)).status === 'resting');

async function playLadders({ admin, ada, brian }) {
  for (const [name, rest] of Object.entries(LADDERS)) {
    await admin.json(`ladder create ${name} ${rest}`);
    await resting(admin, name);
  }
  const steps = [
    [ada, 'join club ada-bot@1'],
    [brian, 'join club brian-bot'],
    [admin, 'join club dice.js'],
    [ada, 'join club ada-bot@2'],
    [admin, 'retire club dice'],
  ];
  for (const [user, step] of steps) {
    await user.json(`ladder ${step}`);
    await resting(admin, 'club');
  }
  const ladders = await admin.getAll('ladders');
  return Object.fromEntries(ladders.map(({ name, evaluation }) => [`${name} ladder`, evaluation]));
}

async function playLists({ admin, brian }) {
  const list = await brian.postList('game=connect4&seed=7', [
    { bots: ['brian-bot', 'builtin:random'], seed: 11, tag: 'round 1' },
    { bots: ['builtin:random', 'brian-bot'], options: { size: '7x6' }, tag: 2 },
    { bots: ['ada-bot', 'brian-bot'] },
    { bots: ['brian-bot', 'builtin:random'] },
  ]);
  // Deals differ from seed to seed, so only a list that repeats one gives copies in poker.
  const repeating = await admin.postList(
    'game=poker',
    [3, 3, 3, 3, 3, 3, 4, 5].map((seed) => ({
      bots: ['builtin:odds', 'builtin:caller'],
      seed,
      options: { hands: 5 },
    })),
  );
  for (const { id } of [list, repeating]) await admin.ended(id);
  return { list: list.id, 'poker list with copies': repeating.id };
}

/** Starts a tournament, and waits until a part of it is stored. */
async function startUnfinished(admin, seed) {
  const bots = ['builtin:planner', 'builtin:nearest'];
  const { id } = await admin.post('evaluations', { game: 'fruitbots', bots, matches: 60, seed });
  await until('a result', async () => (await admin.get(`evaluations/${id}/progress`)).played > 0);
  return id;
}

export async function fillStore(user) {
  const server = await user.serve();
  const { tokens, users } = await addMembers(server);
  const { admin, ada, brian } = users;
  await ada.json('bots add connect4 ada-bot=hero.js');
  await ada.json('bots add connect4 ada-bot=edited/hero.js');
  await brian.json('bots add connect4 brian-bot=chatty.js');

  const ids = {};
  for (const [label, [who, command]] of Object.entries(COMMANDS))
    ids[label] = (await users[who].json(command)).evaluation;
  const { summary } = await admin.get(`evaluations/${ids.tuning}`);
  ids["tuning's comparison"] = summary.tuning.comparison;
  Object.assign(ids, await playLists(users), await playLadders(users));

  await admin.json('bots add connect4 ./unbuilt waiting=last.js');
  await admin.post('bots/connect4/unbuilt/build');
  await until('a build', async () => (await admin.get('bots/connect4/unbuilt/build')).checkedAt);

  const repeated = `${ids["a member's"]}-0-0-0`;
  await brian.post(`matches/${repeated}/repeat?fromTurn=2`);
  const repeat = `matches/${repeated}/repeat?fromTurn=2`;
  await until('a repeat', async () => (await admin.get(repeat)).status === 'played');

  ids.cancelled = await startUnfinished(admin, 8);
  await admin.post(`evaluations/${ids.cancelled}/cancel`);
  const answers = await readStore(admin, { ids, repeat });

  // Killed with batches out on lease, as in an upgrade under load.
  ids.interrupted = await startUnfinished(admin, 9);
  await admin.post('bots/connect4/waiting/build');
  await server.stop('SIGKILL');
  return { ids, tokens, repeatRoute: repeat, answers };
}
