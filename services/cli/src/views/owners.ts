/** The cell of a column that is there only if some bot's owner is known, as it may be to an admin. */
export const ifOwned = (bots: readonly { owner?: string | undefined }[], cell = '') =>
  bots.some(({ owner }) => owner !== undefined) ? [cell] : [];

/** That column's alignment. */
export const ownerAlign = (bots: readonly { owner?: string | undefined }[]) =>
  ifOwned(bots, 'l').join('');
