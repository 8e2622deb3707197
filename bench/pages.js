// What the web app's pages ask of `ludus serve`, with a million stored matches and 200 bots.
// ladder-pages.js has the ladders' pages.

import { ludus } from './command.js';
import { whole } from './report.js';
import { REPEATS, fill, onEachStore, reportRequest, withServer } from './serving.js';

/** As the pages ask for them. */
const PAGE = 50;

/** Each: a name, a path, and for a list how many items it must have, lest an empty answer look quick. */
function requestsOf({ tournament, duel, comparison, judging, waiting, played }) {
  const matches = (id, filter) => `evaluations/${id}/matches?limit=${PAGE}&counted=true&${filter}`;
  const match = `matches/${played}-0-150-1`;
  return [
    ['who is signed in', 'me'],
    ['games', 'games'],
    ['evaluations', `evaluations?limit=${PAGE}`, 6],
    ["a game's bots", 'bots?game=fruitbots&limit=1000', 200],
    ['tokens', `tokens?limit=${PAGE}`],
    ['the cluster', 'cluster?activity=true'],

    ['one row a bot', `bots/latest?limit=${PAGE}`, PAGE],
    ['a search of bots', `bots/latest?limit=${PAGE}&search=T-19`, 11],
    ["a bot's versions", `bots/fruitbots/bot-1/versions?limit=${PAGE}`, 1],
    ['its build', 'bots/fruitbots/bot-1/build'],
    ['its record and faults', 'bots/fruitbots/bot-1/record'],
    ['its evaluations', `bots/fruitbots/bot-1/evaluations?limit=${PAGE}`, 4],

    ['standings and cross-table of 200', `evaluations/${tournament}`],
    ['standings of the duel', `evaluations/${duel}`],
    ['the first event of a stream', `evaluations/${waiting}/events`],
    ['a comparison', `evaluations/${comparison}`],
    ['its regressions', `evaluations/${comparison}/regressions?limit=1000`, 1000],
    ['verdicts of a judging', `evaluations/${judging}/verdicts?limit=1000`, 198],

    ['200 bots: all matches', matches(tournament, ''), PAGE],
    ['200 bots: a deep cursor', matches(tournament, `cursor=${tournament}-19880-0-0`), PAGE],
    ['200 bots: one bot', matches(tournament, 'bot=bot-199'), PAGE],
    ['200 bots: one cell', matches(tournament, 'bot=bot-199&opponent=bot-0'), 4],
    ["200 bots: one bot's draws", matches(tournament, 'bot=bot-100&result=draw'), PAGE],
    ['200 bots: losses of the unbeaten', matches(tournament, 'bot=bot-0&result=loss'), 0],
    ['200 bots: a fault that none had', matches(tournament, 'fault=memory'), 0],
    ['duel: all matches', matches(duel, ''), PAGE],
    ['duel: a deep cursor', matches(duel, `bot=bot-0&result=win&cursor=${duel}-0-449000-0`), PAGE],
    ['duel: a common fault', matches(duel, 'bot=bot-1&fault=any'), PAGE],
    ['duel: a rare fault among those', matches(duel, 'fault=crash'), 2],
    ['duel: a rare result', matches(duel, 'bot=bot-1&opponent=bot-0&result=draw'), 2],
    ['duel: losses of the unbeaten', matches(duel, 'lostBy=bot-0'), 0],
    ['duel: wins with a fault', matches(duel, 'bot=bot-1&result=win&fault=timeout'), 0],
    [
      'comparison: losses to one',
      matches(comparison, 'bot=bot-100&opponent=bot-106&result=loss'),
      PAGE,
    ],
    ['judging: one series', matches(judging, 'bot=bot-199&opponent=bot-1&pairing=395'), 6],

    ['a match', match],
    ['its replay', `${match}/replay`],
    ['its logs', `${match}/logs`],
    ['the next match', `evaluations/${duel}/matches?limit=2&cursor=${duel}-0-400000-1`, 2],
  ];
}

async function measureOn(location) {
  // Really played, for the sake of its replays.
  const run = ['run', 'fruitbots', 'builtin:random', 'builtin:nearest', '--matches', 400, '--json'];
  const place = location.databaseUrl ? { LUDUS_DATABASE_URL: location.databaseUrl } : {};
  Object.assign(process.env, place);
  const { stdout } = await ludus(...run, '--data', location.dataFolder).finally(
    () => delete process.env.LUDUS_DATABASE_URL,
  );
  const filled = await fill('pages-fill.js', location);
  const ids = { ...JSON.parse(filled.stdout), played: JSON.parse(stdout).evaluation };

  await withServer(location, async (api) => {
    const { items } = await (await fetch(`${api}/evaluations`)).json();
    const stored = items.reduce((sum, { played }) => sum + played, 0);
    console.log(
      `  ${whole(stored)} matches, stored in ${whole(filled.wallSeconds)} s (${whole(filled.cpuSeconds)} s of Ludus's CPU); the median of ${REPEATS} requests`,
    );
    for (const [name, path, length] of requestsOf(ids)) {
      const body = await reportRequest(name, `${api}/${path}`);
      const found = length === undefined ? length : JSON.parse(body).items.length;
      if (found !== length) throw new Error(`${path} has ${found} items, not ${length}`);
    }
  });
}

export const measurePages = () => onEachStore("The web app's pages", measureOn);
