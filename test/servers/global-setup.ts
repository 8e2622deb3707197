// Starts one Redis and one PostgreSQL for the whole run: in Docker if it answers, else from this machine.
// In CI they must come from Docker.

import { findChromium } from '../chromium.ts';
import { dockerAnswers, postgresContainer, redisContainer } from './containers.ts';
import { localPostgres, localRedis } from './local.ts';

const SERVERS = [
  {
    key: 'redisUrl',
    name: 'Redis',
    program: 'redis-server',
    container: redisContainer,
    local: localRedis,
  },
  {
    key: 'postgresUrl',
    name: 'PostgreSQL',
    program: 'postgres',
    container: postgresContainer,
    local: localPostgres,
  },
];

export default async function startServers({ provide }) {
  const chromium = findChromium();
  if (!chromium && process.env.CI) throw new Error('In CI, the tests of pages need Chromium.');
  if (!chromium) console.warn('Skipping every test of a page. To run them, install Chromium.');
  provide('chromium', chromium);

  const useDocker = await dockerAnswers();
  const started = [];
  const missing = [];
  for (const { key, name, program, container, local } of SERVERS) {
    const failed = (error) => console.warn(`Docker could not start ${name}: ${error.message}`);
    let server = useDocker ? await container().catch(failed) : undefined;
    if (!process.env.CI) server ??= await local();
    provide(key, server?.url);
    if (server) started.push(server);
    else missing.push({ name, program });
  }

  const stop = () => Promise.all(started.map((server) => server.stop()));
  if (missing.length > 0 && process.env.CI) {
    await stop();
    const names = missing.map(({ name }) => name).join(' and ');
    throw new Error(`In CI, ${names} must come from Docker. Run the tests under .ci/with-docker.`);
  }
  return async () => {
    await stop();
    for (const { name, program } of missing)
      console.warn(
        `Skipped every test that needs ${name}. To run them, install Docker or ${program}.`,
      );
  };
}
