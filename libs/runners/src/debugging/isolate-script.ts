// An isolate's bot as a script for Node, whose inspector can reach it. The same guest sets up its context, so it has
// the same API, the same Math.random and the same PARAMETERS. Each message and each reply is a line of JSON.

import { valuesOf, type Conditions, type ParameterValues } from '@ludus/contracts';
import { botStream, createRandom, type Adapter, type Seat } from '@ludus/match';
import { seedOfIsolate } from '@ludus/match/node';
import { PROGRAM_FILE, joinParts, type Program } from '@ludus/programs/for-hosts';
import { EPOCH_MS, followClock, guest } from '../isolate/host/guest.ts';

const countLines = (code: string) => code.split(/\r\n|[\n\r\u2028\u2029]/).length;

/** So that a debugger shows the files that were joined or compiled. */
function sourceMapOf({ parts, header }: Program) {
  let line = header === undefined ? 0 : 1;
  const sections = parts.map(({ path, code, map }, index) => {
    const offset = { line, column: index === 0 ? 0 : 1 };
    const lines = countLines(code);
    line += lines;
    const mappings = `AAAA${';AACA'.repeat(lines - 1)}`;
    const asWritten = { version: 3, sources: [path], sourcesContent: [code], names: [], mappings };
    return { offset, map: map === undefined ? asWritten : (JSON.parse(map) as unknown) };
  });
  return { version: 3, sections };
}

const linkTo = (map: unknown) =>
  `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;

export function scriptForNode(
  program: Program,
  adapter: Adapter,
  conditions: Conditions,
  { seat, seed, parameters }: { seat: Seat; seed: number; parameters: ParameterValues | undefined },
): string {
  const { replyKb, clockScale } = conditions.limits;
  const joined = joinParts(program);
  const [only, ...more] = program.parts;
  const isAsWritten = only && more.length === 0 && (only.map ?? program.header) === undefined;
  const values = [
    createRandom,
    followClock,
    adapter,
    joined.includes('Temporal'),
    2 ** 20,
    replyKb * 1024,
  ];
  const map = isAsWritten ? undefined : sourceMapOf(program);
  // The conditions may be a server's, and this script runs in no sandbox, so they go in only as data.
  const given = {
    clockScale,
    guest: `'use strict';(${String(guest)})(${values.map(String).join()})`,
    source: map ? joined + linkTo(map) : joined,
    map,
    filename: isAsWritten ? only.path : PROGRAM_FILE,
    seed: seedOfIsolate(conditions, seed, seat),
    stream: botStream(seat),
    parameters: program.parameters && JSON.stringify(valuesOf(program.parameters, parameters)),
  };
  return `// Ludus loads your bot below. Continue, and it stops at its breakpoints and debugger statements.
const vm = require('node:vm');
const given = ${JSON.stringify(given)};
const context = vm.createContext();
const dispatch = vm.runInContext(given.guest, context, { filename: 'ludus' });
let before;
// By its CPU time, as in an isolate, so that a pause does not move it.
const clock = () => {
  const { user, system } = process.cpuUsage(before);
  return ${EPOCH_MS} + Math.floor(((user + system) / 1000) * given.clockScale);
};
// Node applies no source map to a script of vm's.
const ownFrames = (stack) =>
  stack.replace(/\\n +at (\\S+ \\()?ludus:[^]*/, '').replace(/${PROGRAM_FILE}:(\\d+):(\\d+)/g, (place, line, column) => {
    const found = given.map && new (require('node:module').SourceMap)(given.map).findEntry(line - 1, column - 1);
    return found?.originalSource ? found.originalSource + ':' + (found.originalLine + 1) : place;
  });
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  let reply = '';
  if (before) reply = dispatch(JSON.parse(line));
  else {
    before = process.cpuUsage();
    dispatch(JSON.parse(line), given.seed, given.stream, given.parameters, clock, (text) => process.stderr.write(text));
    vm.runInContext(given.source, context, { filename: given.filename });
  }
  if (reply.startsWith('\\0t')) process.stderr.write((ownFrames(reply.split('\\0').at(-1)) || reply.slice(2, -1)) + '\\n');
  else if (reply.startsWith('\\0m')) process.stderr.write('Error: it defines no function ' + reply.slice(2) + '\\n');
  else return void process.stdout.write(JSON.stringify(reply.replace(/^\\0r/, '')) + '\\n');
  process.exitCode = 1;
  process.stdin.destroy();
});
`;
}
