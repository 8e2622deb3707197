// The yardstick for quick bots. It gives each bot a fresh context for each match, applies the game's own
// rules and carries its protocol's own messages. It has no clock, limit, log, seeded bot, replay or store.
// Usage, once bundled: node SCRIPT GAME OPTIONS_AS_JSON MATCHES BOT_FILE...
// It ends early once the file `stop` is in its working folder.
// It prints how many matches and turns it has played.

import { GameCatalog } from '@ludus/games';
import { CHANCE_STREAM, createRandom, forIsolate, jsonProtocol, sampleSeed } from '@ludus/match';
import ivm from 'isolated-vm';
import { existsSync, readFileSync } from 'node:fs';
import example from '../examples/rock-paper-scissors/game.ts';

/** A new isolate costs less than collecting more dead contexts than this. */
const MATCHES_PER_ISOLATE = 48;
/** Making them in a row is quicker than one for each match. */
const CONTEXTS_AT_ONCE = 16;

/** As it is written, without the checks that Ludus puts around a user's game. */
const ROCK_PAPER_SCISSORS = {
  rules: {
    ...example,
    view: (state) => state,
    whyIllegal: (state, seat, hand) =>
      example.legalActions(state, seat).includes(hand) ? undefined : 'no hand',
  },
  protocols: [jsonProtocol],
};

const [name, given, matches, ...files] = process.argv.slice(2);
const { rules, protocols } = new GameCatalog().findBundled(name) ?? ROCK_PAPER_SCISSORS;
const protocol = forIsolate(protocols[0]);
const defaults = Object.entries(rules.options).map(([key, spec]) => [key, spec.default]);
const options = { ...Object.fromEntries(defaults), ...JSON.parse(given) };

/** One script holds the bot and the protocol's side of it. Its value takes the messages. */
function scriptOf(file) {
  const { adapter, entryPoints, bodyParameters } = protocol.transport;
  const source = readFileSync(file, 'utf8').replace(/^export /gm, '');
  return `${bodyParameters ? `function ${entryPoints[0]}(${bodyParameters}) {${source}}` : source}
    ;((handle) => (message) => {
      if (handle) return handle(message);
      handle = (${adapter})(message, {});
    })()`;
}

function compile(source) {
  const isolate = new ivm.Isolate({ memoryLimit: 128 });
  return { isolate, script: isolate.compileScriptSync(source), spares: [] };
}

function takeContext({ isolate, script, spares }) {
  if (spares.length === 0) {
    const contexts = Array.from({ length: CONTEXTS_AT_ONCE }, () => isolate.createContextSync());
    for (const context of contexts)
      spares.push({ context, bot: script.runSync(context, { reference: true }) });
  }
  return spares.pop();
}

/** Returns the number of turns. */
function play(bots, seed) {
  const chance = createRandom(seed, CHANCE_STREAM);
  const state = rules.setup(bots.length, options, chance);
  const seats = bots.map(takeContext).map(({ context, bot }, seat) => {
    const conversation = protocol.converse({ seat, seats: bots.length, options });
    for (const { text } of conversation.open(rules.view(state, seat)))
      bot.applySync(undefined, [text]);
    return { context, bot, conversation, legalActions: () => rules.legalActions(state, seat) };
  });
  let turns = 0;
  for (; !rules.outcome(state); turns++) {
    const actions = seats.map(() => null);
    for (const seat of rules.toAct(state)) {
      const { bot, conversation, legalActions } = seats[seat];
      const { text } = conversation.prompt(rules.view(state, seat), legalActions);
      const { action } = conversation.read(bot.applySync(undefined, [text]));
      if (action === undefined || rules.whyIllegal(state, seat, action))
        throw new Error('a bot made an illegal move');
      actions[seat] = action;
    }
    rules.apply(state, actions, chance);
  }
  for (const { context, bot } of seats) {
    bot.release();
    context.release();
  }
  return turns;
}

const sources = files.map(scriptOf);
let [bots, played, turns] = [[], 0, 0];
for (; played < Number(matches); played++) {
  if (played % MATCHES_PER_ISOLATE === 0) {
    if (existsSync('stop')) break;
    for (const { isolate } of bots) isolate.dispose();
    bots = sources.map(compile);
  }
  turns += play(bots, sampleSeed(1, Math.floor(played / bots.length)));
}
console.log(JSON.stringify({ played, turns }));
