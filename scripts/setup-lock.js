import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { inCheckout, readIfThere } from './checkout.js';

const LOCK = inCheckout('.setup.lock');

function tryToLock() {
  try {
    writeFileSync(LOCK, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code === 'EEXIST') return false;
    throw error;
  }
}

function hasDied(pid) {
  try {
    process.kill(pid, 0);
    return pid === process.pid;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

/** Two commands may start at once in a fresh clone. No library can help: none is installed yet. */
export async function withSetupLock(work) {
  for (let waited = false; !tryToLock(); waited = true) {
    const holder = Number(readIfThere(LOCK));
    if (holder && hasDied(holder)) {
      rmSync(LOCK, { force: true });
    } else {
      if (!waited) console.error(`ludus: waiting for another set-up, which holds ${LOCK}…`);
      await sleep(200);
    }
  }
  try {
    work();
  } finally {
    rmSync(LOCK, { force: true });
  }
}
