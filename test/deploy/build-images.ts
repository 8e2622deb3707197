// Builds both images from a copy of the checkout, in which deploy/up is free to write its .env.

import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import path from 'node:path';
import { ROOT, run } from './programs.ts';

export const BASES = {
  BASE: 'stand-in/node:local',
  TOOLCHAINS_BASE: 'stand-in/node-and-apt:local',
};
const TARGETS = { ludus: 'ludus:local', toolchains: 'ludus-toolchains:local' };

export default async function buildImages({ provide }) {
  if (!process.env.DOCKER_HOST?.includes('/ludus-docker.'))
    throw new Error('These tests need an engine of their own: run npm run test:deploy');
  // Beside the engine's socket, so that it is removed with the engine whatever happens here.
  const engineFolder = path.dirname(new URL(process.env.DOCKER_HOST).pathname);
  const scratch = mkdtempSync(path.join(engineFolder, 'scratch-'));
  const checkout = path.join(scratch, 'checkout');
  const files = await run('git ls-files -z --cached --others --exclude-standard');
  for (const file of files.split('\0').filter((name) => name && existsSync(path.join(ROOT, name))))
    cpSync(path.join(ROOT, file), path.join(checkout, file));

  const bases = Object.entries(BASES).map(([name, image]) => `--build-arg=${name}=${image}`);
  for (const [target, tag] of Object.entries(TARGETS)) {
    const flags = [...bases, '--file=deploy/Dockerfile', `--target=${target}`, `--tag=${tag}`];
    await run(['docker', 'build', ...flags, '.'], { cwd: checkout });
  }
  provide('scratch', scratch);
  provide('checkout', checkout);
  return () => rmSync(scratch, { recursive: true });
}
