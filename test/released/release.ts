import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { User } from './checkout.js';

const RELEASE = 'a889d6b';

export const THIS_CHECKOUT = path.join(import.meta.dirname, '..', '..');

export function readPinnedText(name) {
  const bytes = readFileSync(path.join(import.meta.dirname, RELEASE, name));
  return (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

export const readPinned = (name) => JSON.parse(readPinnedText(name));

/** A user of this checkout with an empty store, for the length of one test. */
export function newUser() {
  const user = new User(THIS_CHECKOUT);
  onTestFinished(() => user.close());
  return user;
}
