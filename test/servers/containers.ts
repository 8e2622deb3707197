import { GenericContainer, Wait, getContainerRuntimeClient } from 'testcontainers';
import { REDIS_FLAGS } from './local.ts';

// An image that the engine lacks is pulled, so .ci/with-docker names its own.
const REDIS_IMAGE = process.env.LUDUS_TEST_REDIS_IMAGE ?? 'redis:8-alpine';
const POSTGRES_IMAGE = process.env.LUDUS_TEST_POSTGRES_IMAGE ?? 'postgres:17-alpine';

export function dockerAnswers() {
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

async function start(container, port, urlAt) {
  const started = await container.withExposedPorts(port).start();
  return {
    url: urlAt(`${started.getHost()}:${started.getMappedPort(port)}`),
    stop: () => started.stop(),
  };
}

export function redisContainer() {
  const container = new GenericContainer(REDIS_IMAGE)
    .withCommand(['redis-server', '--protected-mode', 'no', ...REDIS_FLAGS])
    .withWaitStrategy(Wait.forLogMessage('Ready to accept connections'));
  return start(container, 6379, (address) => `redis://${address}`);
}

export function postgresContainer() {
  const password = crypto.randomUUID();
  const container = new GenericContainer(POSTGRES_IMAGE)
    .withEnvironment({ POSTGRES_PASSWORD: password })
    // Over TCP, because the official image first sets the database up with a server that has none.
    .withWaitStrategy(Wait.forSuccessfulCommand('pg_isready -h 127.0.0.1 -U postgres'));
  return start(container, 5432, (address) => `postgres://postgres:${password}@${address}/postgres`);
}
