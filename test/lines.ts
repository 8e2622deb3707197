import { botStream, createRandom, parseOptions, playSync } from '@ludus/match';

/** A built-in bot's `onLine`, with `Math.random` seeded as in an isolate. Only for our own code. */
export function loadBuiltin(game, name, seed, seat) {
  const { source } = game.builtinBots.find((bot) => bot.name === name);
  const math = Object.create(Math, { random: { value: createRandom(seed, botStream(seat)) } });
  return new Function('Math', `${source}\nreturn onLine;`)(math);
}

/**
 * Plays one match of a game with a line protocol, with no sandbox. Each bot is a built-in one's name or
 * an `onLine` function, which may throw a Fault. `heard` has every line sent to each seat.
 */
export function playLines(game, bots, { seed = 1, options = {}, onIllegal, aliases } = {}) {
  const parsed = parseOptions(game.rules.options, options);
  if (parsed.problem) throw new Error(parsed.problem);
  const listeners = bots.map((bot, seat) =>
    typeof bot === 'string' ? loadBuiltin(game, bot, seed, seat) : bot,
  );
  const heard = bots.map(() => []);
  const setup = {
    game: game.rules,
    options: parsed.options,
    seed,
    protocols: bots.map(() => game.protocols[0]),
    aliases,
    onIllegal: onIllegal ?? game.rules.defaults.onIllegal,
    maxLogLength: 0,
  };
  const played = playSync(setup, ({ seat, message }) => {
    const answer = { reply: '', cpuMs: 0, log: '', fault: undefined };
    try {
      for (const line of message.text.split('\n').slice(0, -1)) {
        heard[seat].push(line);
        answer.reply = String(listeners[seat](line) ?? '');
      }
    } catch (thrown) {
      if (thrown instanceof Error) throw thrown;
      answer.fault = thrown;
    }
    return answer;
  });
  return { ...played, options: parsed.options, heard };
}
