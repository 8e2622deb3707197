// What deploy/up does around Compose, which a script stands in for. `npm run test:deploy` has the real one.

import { chmodSync, cpSync, existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, run } from './deploy/programs.ts';
import { tempFolder } from './files.ts';

const DOCKER = `#!/bin/sh
case "$*" in
  'compose up '*) [ -z "$BROKEN" ] ;;
  'compose ps --all '*) printf 'redis running healthy\\nworker created \\n%s restarting \\n' "$BROKEN" ;;
  'compose logs '*) echo "the log of $5" ;;
  *'ps --quiet process-worker') [ "$COMPOSE_PROFILES" != processes ] || echo 5f3a ;;
esac`;

const entriesIn = (folder) =>
  ['.', ...readdirSync(folder, { recursive: true })].map((name) => path.join(folder, name));

/** As a clone under umask 077 has it. */
function privateClone() {
  const cwd = tempFolder({ 'tools/docker': DOCKER });
  cpSync(path.join(ROOT, 'deploy'), path.join(cwd, 'deploy'), { recursive: true });
  chmodSync(path.join(cwd, 'tools/docker'), 0o700);
  for (const file of entriesIn(cwd)) chmodSync(file, statSync(file).mode & 0o700);
  const PATH = `${cwd}/tools:${process.env.PATH}`;
  return { cwd, up: (env = {}) => run('deploy/up', { cwd, env: { PATH, ...env } }) };
}

it('lets Prometheus and Grafana read what Compose mounts, and nobody the secrets', async () => {
  const { cwd, up } = privateClone();
  await up();
  const compose = readFileSync(path.join(ROOT, 'docker-compose.yml'), 'utf8');
  const mounted = compose.match(/\.\/deploy[^:]*/g).flatMap((name) => entriesIn(`${cwd}/${name}`));
  const modeOf = (file) => (statSync(file).mode & 0o777).toString(8);
  expect(new Set(mounted.map(modeOf))).toEqual(new Set(['755', '644']));
  expect(modeOf(`${cwd}/.env`)).toBe('600');
});

it('says how to play processes, unless a worker for them runs', async () => {
  const { up } = privateClone();
  expect(await up({ COMPOSE_PROFILES: '' })).toContain('echo COMPOSE_PROFILES=processes >>.env');
  expect(await up({ COMPOSE_PROFILES: 'processes' })).not.toContain('COMPOSE_PROFILES');
});

it('shows the log of a service that does not come up', async () => {
  await expect(privateClone().up({ BROKEN: 'process-worker' })).rejects.toMatchObject({
    code: 1,
    stderr: 'the log of process-worker\n',
  });
});

it.runIf(existsSync(path.join(ROOT, '.git')))(
  'starts from a clone with core.autocrlf',
  async () => {
    const { cwd, up } = privateClone();
    const checkOut = ['checkout-index', '--force', `--prefix=${cwd}/`, 'deploy/up', 'ludus'];
    await run(['git', '-c', 'core.autocrlf=true', ...checkOut]);
    expect(readFileSync(`${cwd}/ludus`, 'utf8')).not.toContain('\r');
    await up();
  },
);
