import { nothingIf, type LudusApi, type PublicReplay } from '@ludus/contracts';

/** Of a match that exists. Nothing if its replay was removed to stay within the budget. */
export function findReplay(api: LudusApi, id: string): Promise<PublicReplay | undefined> {
  return api.getReplay(id).catch(nothingIf('not-found'));
}

export const REPLAY_REMOVED = 'Its moves and logs were removed to save space';
export const LOGS_DROPPED = 'Its logs were removed to save space';
