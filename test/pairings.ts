/** Adds pairings that are numbered from 0, and are never reused. */
export const insertPairings = (store, evaluation, tables, samples) =>
  store.pairings.insert(
    evaluation,
    tables.map((members, pairing) => ({ pairing, members, samples, identity: null, shift: 0 })),
  );
