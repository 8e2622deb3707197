/** A store with less room than this counts as full: one batch's results and replays may need it. */
export const LEAST_ROOM_BYTES = 2 ** 20;

/** The system's, SQLite's for the database and for its shared memory, and PostgreSQL's. */
const FULL_DISK_CODES = ['ENOSPC', 'EDQUOT', 'SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', '53100'];

export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code = '', cause } = error as NodeJS.ErrnoException;
  return FULL_DISK_CODES.includes(code) || isDiskFull(cause);
}
