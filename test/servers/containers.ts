import { GenericContainer, Wait, getContainerRuntimeClient } from 'testcontainers';
import { REDIS_FLAGS } from './local.ts';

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
  const container = new GenericContainer('redis:8-alpine')
    .withCommand(['redis-server', '--protected-mode', 'no', ...REDIS_FLAGS])
    .withWaitStrategy(Wait.forLogMessage('Ready to accept connections'));
  return start(container, 6379, (address) => `redis://${address}`);
}

export function postgresContainer() {
  const password = crypto.randomUUID();
  const container = new GenericContainer('postgres:17-alpine')
    .withEnvironment({ POSTGRES_PASSWORD: password })
    // The image starts the server once to set it up, and then again.
    .withWaitStrategy(Wait.forLogMessage('ready to accept connections', 2));
  return start(container, 5432, (address) => `postgres://postgres:${password}@${address}/postgres`);
}
