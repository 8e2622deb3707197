import { ServiceError } from '@ludus/contracts';
import { REPLAY_FORMAT, type Replay } from '@ludus/match';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';

/** A batch's replays, one JSON line each, gzipped together: alone they are too short to compress. */
export function makeReplayFile(replays: readonly string[]): Promise<Buffer> {
  return promisify(gzip)(replays.join('\n'), { level: 2 });
}

export async function splitReplayFile(file: Uint8Array): Promise<string[]> {
  return (await promisify(gunzip)(file)).toString().split('\n');
}

export async function parseReplayFile(
  file: Uint8Array,
  index: number,
): Promise<Replay | undefined> {
  const line = (await splitReplayFile(file))[index];
  if (line === undefined) return undefined;
  const replay = JSON.parse(line) as { format: number };
  if (replay.format !== REPLAY_FORMAT) {
    throw new ServiceError('this replay was stored by a newer Ludus; upgrade this one');
  }
  return replay as Replay;
}
