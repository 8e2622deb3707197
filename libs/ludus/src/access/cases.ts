import type { BookQuery, BotFile } from '@ludus/contracts';
import { showBook, showCases } from './answers/specs.ts';
import type { Caller } from './caller.ts';

export const caseMethods = (caller: Caller) =>
  caller.allow(['member'], {
    add: async (files: readonly BotFile[]) =>
      showCases(await caller.stored.addCases(files), await caller.visibility()),
    addBook: async (packed: Uint8Array, query: BookQuery) =>
      showBook(await caller.stored.addBook(packed, query), await caller.visibility()),
    findBook: async (query: BookQuery) =>
      showBook(await caller.stored.findBook(query), await caller.visibility()),
  });
