// Runs the `sh` blocks of the README and the guides, as a reader would. pages.js says what each
// page needs. Ludus is installed from HEAD, but the pages are read from the working copy. So with
// `--in`, which keeps the installation, an edited page can be tried again at once.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { readBlocks, splitCommands } from './commands.js';
import { PAGES } from './pages.js';
import { Terminal } from './terminal.js';

const HERE = import.meta.dirname;
const ROOT = path.join(HERE, '../..');
const USAGE = 'npm run test:docs -- [--from clone|tarball] [--port FIRST] [--in FOLDER] [PAGE...]';

/** How each source is made from a fresh clone, and where its command and its package then are. */
const SOURCES = {
  clone: { install: 'clone/ludus --version', command: 'clone/ludus', root: 'clone' },
  tarball: {
    install: 'cd clone && npm install --global --prefix ../prefix "./$(npm pack --silent)"',
    command: 'prefix/bin/ludus',
    root: 'prefix/lib/node_modules/ludus',
  },
};

/** The ports that the pages name. Each is moved to `--port` plus its place in this list. */
const PORTS = [7700, 7701, 7702, 7703, 7732, 7779, 5000];
const PORT = new RegExp(`(?<=:|--port |-p |ready |answers )(${PORTS.join('|')})\\b`, 'g');

/** A reader leaves this running, and goes on in another terminal. */
const FOREGROUND_SERVER = /^[^&\n]*\bludus serve(?![\w-])[^&\n]*$/;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', multiple: true, default: Object.keys(SOURCES) },
    port: { type: 'string', default: '21800' },
    in: { type: 'string' },
  },
});
const guides = fs.readdirSync(`${ROOT}/docs/guides`).filter((file) => file.endsWith('.md'));
const allPages = ['README', ...guides.map((file) => path.basename(file, '.md'))];
const unknown = [
  ...[...positionals, ...Object.keys(PAGES)].filter((page) => !allPages.includes(page)),
  ...flags.from.filter((source) => !Object.hasOwn(SOURCES, source)),
  ...(/^\d+$/.test(flags.port) ? [] : [flags.port]),
];
if (unknown.length > 0) {
  console.error(`No such page, source or port: ${unknown.join(', ')}\nUsage: ${USAGE}`);
  process.exit(2);
}

const work = path.resolve(flags.in ?? fs.mkdtempSync(path.join(tmpdir(), 'ludus-docs-')));
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('LUDUS_')),
);
const movePorts = (text) => text.replace(PORT, (port) => +flags.port + PORTS.indexOf(+port));
const counts = { ok: 0, skip: 0, FAIL: 0 };
let terminal;

function report(result, command, { status, seconds, detail } = {}) {
  counts[result]++;
  const [first, ...rest] = command.split('\n');
  const time = seconds === undefined ? '' : `${seconds.toFixed(1)} s`;
  const figures = `${String(status ?? '').padStart(3)} ${time.padStart(8)}`;
  console.log(`${result.padEnd(4)} ${figures}  ${first}${rest.length > 0 ? ' …' : ''}`);
  if (detail) console.log(detail.replace(/^/gm, ' '.repeat(21)));
}

/** Runs a command and reports it. What only prepares for the page's commands is `quiet`. */
async function check(command, { shown = command, expected = [0], quiet = false } = {}) {
  const { status, seconds, log, output } = await terminal.run(movePorts(command));
  if (!expected.includes(status)) {
    const tail = output.trimEnd().split('\n').slice(-12).join('\n');
    const detail = `expected ${expected.join(' or ')}; the end of ${log}:\n${tail}`;
    report('FAIL', shown, { status, seconds, detail });
  } else if (!quiet) report('ok', shown, { status, seconds });
  if (status === undefined) throw new Error('the shell has ended, or a command took too long');
}

async function runCommand(shown, { skip, before, fill = {}, status = 0 }) {
  if (skip) return report('skip', shown, { detail: skip });
  if (before) await check(before, { quiet: true });
  let command = shown;
  for (const [placeholder, value] of Object.entries(fill)) {
    if (!command.includes(placeholder)) throw new Error(`${shown} has no ${placeholder} to fill`);
    command = command.replaceAll(placeholder, () => value);
  }
  if (FOREGROUND_SERVER.test(command)) command = `serve ${command}`;
  await check(command, { shown, expected: [status].flat() });
}

/** A reader's folder: the command, the examples, the page's fixtures and the files it has them save. */
function makeFolder(home, source, page, blocks) {
  const folder = fs.mkdtempSync(`${home}/${page}-`);
  for (const part of ['reader', 'bin', 'logs']) fs.mkdirSync(`${folder}/${part}`);
  const cwd = `${folder}/reader`;
  fs.symlinkSync(`${home}/${source.command}`, `${folder}/bin/ludus`);
  fs.symlinkSync(`${home}/${source.command}`, `${cwd}/ludus`);
  fs.symlinkSync(`${home}/${source.root}/examples`, `${cwd}/examples`);
  const fixtures = `${HERE}/fixtures/${page}`;
  if (fs.existsSync(fixtures)) fs.cpSync(fixtures, cwd, { recursive: true });
  for (const file of PAGES[page]?.saves ?? []) {
    const block = blocks.find(({ prose }) => prose.endsWith(`\`${file}\`:`));
    if (!block) throw new Error(`the page has no block after "\`${file}\`:"`);
    fs.mkdirSync(path.dirname(`${cwd}/${file}`), { recursive: true });
    fs.writeFileSync(`${cwd}/${file}`, block.text);
  }
  const env = {
    ...cleanEnv,
    PATH: `${folder}/bin:${process.env.PATH}`,
    DOCS_PORT: flags.port,
    REPOSITORY: `${home}/clone`,
    npm_config_prefix: `${folder}/prefix`,
  };
  return { cwd, env, logs: `${folder}/logs` };
}

async function runPage(home, source, page) {
  const file = page === 'README' ? 'README.md' : `docs/guides/${page}.md`;
  const blocks = readBlocks(fs.readFileSync(`${ROOT}/${file}`, 'utf8'));
  const commands = blocks
    .filter(({ language }) => language === 'sh')
    .flatMap(({ text }) => splitCommands(text));
  const { setup = '', commands: entries = {} } = PAGES[page] ?? {};
  for (const key of Object.keys(entries)) {
    if (commands.some((command) => command.includes(key))) continue;
    report('FAIL', key, { detail: 'pages.js has this entry, but the page has no such command' });
  }
  terminal = new Terminal(makeFolder(home, source, page, blocks));
  await check(`. '${HERE}/helpers.sh'\n${setup}`, { shown: `the setup of ${page}`, quiet: true });
  for (const command of commands) {
    const matching = Object.entries(entries).filter(([key]) => command.includes(key));
    await runCommand(command, Object.assign({}, ...matching.map(([, entry]) => entry)));
  }
}

function install(home, source) {
  if (fs.existsSync(`${home}/${source.command}`)) return console.log(`Installed already: ${home}`);
  fs.mkdirSync(home, { recursive: true });
  const options = { cwd: home, env: cleanEnv, stdio: 'inherit' };
  execFileSync('git', ['clone', '--quiet', ROOT, 'clone'], options);
  execFileSync('sh', ['-c', source.install], options);
}

// The terminal has its own process group, so Ctrl-C does not reach it.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await terminal?.close();
    process.exit(130);
  });
}

for (const name of flags.from) {
  const started = performance.now();
  const home = `${work}/${name}`;
  install(home, SOURCES[name]);
  for (const page of positionals.length > 0 ? positionals : allPages) {
    console.log(`\n${page}, from the ${name}`);
    try {
      await runPage(home, SOURCES[name], page);
    } catch (error) {
      report('FAIL', `the rest of ${page}`, { detail: error.message });
    }
    await terminal?.close();
    terminal = undefined;
  }
  console.log(`\nThe ${name} took ${Math.round((performance.now() - started) / 1000)} s.`);
}

console.log(`${counts.ok} as expected, ${counts.skip} skipped, ${counts.FAIL} failed`);
if (counts.FAIL > 0) process.exitCode = 1;
if (counts.FAIL > 0 || flags.in) console.log(`The pages' folders and logs are in ${work}`);
else fs.rmSync(work, { recursive: true });
