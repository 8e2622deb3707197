// Pins a release: node test/released/generate.js CHECKOUT POSTGRES_URL [PART...]
// CHECKOUT is a built checkout of it. The server must let us create a database, and pg_dump must be on the PATH.

import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import pg from 'pg';
import { fillAndDelete } from './after-deletion.js';
import { User } from './checkout.js';
import { dumpPostgres, dumpSqlite } from './dumps.js';
import { fillStore } from './fill-store.js';
import { STORIES, tellStory } from './json-keys.js';
import { SEEDED_COMMANDS, SEEDED_LISTS, playCommand, playList } from './seeded.js';

const [checkout, postgresUrl, ...wanted] = process.argv.slice(2);
if (!postgresUrl) throw new Error('Usage: generate.js CHECKOUT POSTGRES_URL [PART...]');
const commit = execFileSync('git', ['-C', checkout, 'rev-parse', 'HEAD'], { encoding: 'utf8' });
const folder = path.join(import.meta.dirname, commit.slice(0, 7));

function save(name, content) {
  const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
  for (const local of [
    `${hostname()}-`,
    `${homedir()}/`,
    `${tmpdir()}/ludus`,
    path.resolve(checkout),
  ])
    if (text.includes(local)) throw new Error(`${name} would hold "${local}"`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    path.join(folder, name),
    name.endsWith('.gz') ? gzipSync(text, { level: 9 }) : text,
  );
}

async function asUser(work, location) {
  const user = new User(path.resolve(checkout), location);
  return work(user).finally(() => user.close());
}

async function pinStore(user, engine, dump) {
  const filled = await fillStore(user);
  save(`${engine}.sql.gz`, dump());

  const resumed = {};
  for (const label of ['cancelled', 'interrupted']) {
    const id = filled.ids[label];
    const { matches, planned } = await user.json(`evaluations show ${id}`);
    if (matches === planned) throw new Error(`The ${label} tournament finished first. Try again.`);
    resumed[label] = (await user.json(`evaluations resume ${id}`)).digest;
  }
  save(`${engine}.json.gz`, { ...filled, resumed });
}

const PARTS = {
  sqlite: () =>
    asUser((user) =>
      pinStore(user, 'sqlite', () => dumpSqlite(path.join(user.dataFolder, 'ludus.db'))),
    ),

  async postgres() {
    const server = new pg.Client(postgresUrl);
    await server.connect();
    const name = `pinned_${Date.now()}`;
    const databaseUrl = new URL(`/${name}`, postgresUrl).href;
    await server.query(`create database ${name}`);
    try {
      const dump = () => dumpPostgres(databaseUrl);
      await asUser((user) => pinStore(user, 'postgres', dump), { databaseUrl });
    } finally {
      await server.query(`drop database ${name} with (force)`);
      await server.end();
    }
  },

  deletion: () =>
    asUser(async (user) => {
      save('after-deletion.json.gz', await fillAndDelete(user));
      save('after-deletion.sql.gz', dumpSqlite(path.join(user.dataFolder, 'ludus.db')));
    }),

  async seeded() {
    const outcomes = {};
    for (const command of SEEDED_COMMANDS)
      outcomes[command] = await asUser((user) => playCommand(user, command));
    await asUser(async (user) => {
      const { admin } = await user.serve();
      for (const query of SEEDED_LISTS) outcomes[query] = await playList(user, admin, query);
    });
    save('seeded.json', outcomes);
  },

  async keys() {
    const keys = {};
    for (const [name, commands] of Object.entries(STORIES))
      keys[name] = await asUser((user) => tellStory(user, commands));
    save('json-keys.json', keys);
  },
};

for (const part of wanted.length > 0 ? wanted : Object.keys(PARTS)) {
  await PARTS[part]();
  console.log(`Pinned ${part}`);
}
