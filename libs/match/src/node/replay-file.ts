import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';

/** A batch's replays, one JSON line each, gzipped together: alone they are too short to compress. */
export function makeReplayFile(replays: readonly string[]): Promise<Buffer> {
  return promisify(gzip)(replays.join('\n'), { level: 2 });
}

export async function splitReplayFile(file: Uint8Array): Promise<string[]> {
  return (await promisify(gunzip)(file)).toString().split('\n');
}
