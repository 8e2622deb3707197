// The secrets and ids of tokens and invitations.

import { hash, randomBytes } from 'node:crypto';

export const makeSecret = (prefix: string) => prefix + randomBytes(20).toString('hex');

/** A secret has 160 random bits, so its hash needs no salt and need not be slow. */
export const hashOf = (secret: string) => hash('sha256', secret);

/** The letter keeps a spreadsheet from reading an id as a number. */
export const makeId = (letter: string) => letter + randomBytes(6).toString('hex');
