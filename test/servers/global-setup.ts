// Starts one Redis and one PostgreSQL for the whole run: in Docker if it answers, else from this machine.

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
  const useDocker = await dockerAnswers();
  const started = [];
  const notices = [];
  for (const { key, name, program, container, local } of SERVERS) {
    const failed = (error) => console.warn(`Docker could not start ${name}: ${error.message}`);
    const server = (useDocker && (await container().catch(failed))) || (await local());
    provide(key, server?.url);
    if (server) started.push(server);
    else
      notices.push(
        `Skipped every test that needs ${name}. To run them, install Docker or ${program}.`,
      );
  }

  const stop = () => Promise.all(started.map((server) => server.stop()));
  if (notices.length > 0 && process.env.CI) {
    await stop();
    throw new Error(`In CI no test may be skipped.\n${notices.join('\n')}`);
  }
  return async () => {
    await stop();
    for (const notice of notices) console.warn(notice);
  };
}
