// Runs every command that has --json, and lists the keys that it prints.

/** Each story has a store of its own. `@match` and `@evaluation` stand for the latest that was printed. */
export const STORIES = {
  tournaments: [
    'run connect4 chatty.js crasher.js dice.js --matches 12',
    'matches --faults',
    'replay @match',
    'replay @match --verify',
    'replay @match --html match.html',
    'replay @match --with crasher=dice.js',
    'matches --bot chatty --opponent dice',
    'replay @match --log --boards',
    'report --html report.html',
    'evaluations list',
    'evaluations show --by-side',
    'evaluations resume',
    'evaluations cancel',
    'workers list',
    'workers void @worker',
    'evaluations delete @evaluation',
    'run poker-table dice.js builtin:odds builtin:random --matches 6 --set hands=5',
    'matches',
    'run connect4 opener=chatty.js dice.js builtin:random --bot opener.seats=1 --matches 12',
  ],
  verdicts: [
    'compare fruitbots builtin:nearest builtin:random --elo1 200',
    'compare connect4 crasher.js dice.js --against builtin:random --max-matches 40 --seed 7',
    'judge connect4 dice.js crasher.js unparsable.js --against builtin:random',
    'evaluations show',
    'tune connect4 ./stacker --matches 16 --max-matches 8',
    'matches @evaluation',
    'sprt 34 54 63 64 75',
    'rate rows.csv --seat-advantage',
  ],
  ladders: [
    'ladder create club connect4 dice.js builtin:random --budget 8',
    'ladder join club crasher.js',
    'ladder play club',
    'ladder list',
    'ladder show club',
    'ladder show club dice',
    'ladder history club',
    'ladder retire club crasher',
    'ladder pause club',
    'ladder resume club',
    'ladder rebuild club',
    'ladder delete club',
  ],
  'bots, games and tokens': [
    'games show',
    'games show poker',
    'games check ./stones',
    'games add ./stones',
    'new connect4 mine',
    'bots add connect4 ./stacker ./seeded',
    'bots list',
    'bots check connect4 chatty.js',
    'bots export connect4 stacker exported',
    'bots delete connect4 stacker',
    'tokens create ada',
    'tokens list',
    'tokens whoami',
    'tokens revoke ada',
    'doctor',
  ],
};

/** As in `standings[].faults.crash`. A list has the keys of all its items. */
function pathsIn(value, above = '') {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, `${above}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const here = above ? `${above}.${key}` : key;
    return [here, ...pathsIn(inner, here)];
  });
}

/** Only a server knows who is asking. */
async function askAsMember(user, command, token) {
  const server = await user.serve();
  return server.withToken(token).json(command).finally(server.stop);
}

/** The key paths by command. */
export async function tellStory(user, commands) {
  const keys = {};
  const latest = {};
  for (const command of commands) {
    const filled = command.replace(/@(\w+)/, (_, name) => latest[name]);
    const printed = await (command === 'tokens whoami'
      ? askAsMember(user, filled, latest.token)
      : user.json(filled));
    latest.evaluation = printed.evaluation ?? latest.evaluation;
    latest.match = printed.matches?.[0]?.id ?? latest.match;
    latest.worker = printed.workers?.[0]?.name ?? latest.worker;
    latest.token = printed.tokens?.[0]?.token ?? latest.token;
    keys[command] = [...new Set(pathsIn(printed))].sort();
  }
  return keys;
}
