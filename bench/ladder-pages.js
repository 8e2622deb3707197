// The requests of a ladder's page, against `ludus serve`.

import { whole } from './report.js';
import { REPEATS, fill, onEachStore, reportRequest, withServer } from './serving.js';

const REQUESTS = [
  'ladders',
  'ladders/large',
  'ladders/large/cross-table',
  'ladders/large/history?top=8',
  'ladders/large/history?bot=bot-7',
  'ladders/large/bots/bot-7',
  'bots?game=fruitbots',
  'bots/fruitbots/bot-7/record',
  'bots/fruitbots/bot-7/evaluations',
];

async function measureOn(location) {
  await fill('ladder-fill.js', location);
  await withServer(location, async (api) => {
    const { activeBots, matches } = await (await fetch(`${api}/ladders/large`)).json();
    console.log(
      `  ${activeBots} bots, ${whole(matches)} matches; the median of ${REPEATS} requests`,
    );
    for (const request of REQUESTS) await reportRequest(request, `${api}/${request}`);
  });
}

export const measureLadderPages = () => onEachStore("A ladder's page", measureOn);
