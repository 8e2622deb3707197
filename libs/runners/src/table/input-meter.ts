import type { InputChecksum, Replay } from '@ludus/match';
import { crc32 } from 'node:zlib';

const MAX_UNANSWERED_BYTES = 4096;

/** Sums up what a process is sent on its standard input in one match. */
export class InputMeter {
  private bytes = 0;
  private crc = 0;
  private unansweredParts: Buffer[] = [];
  private unansweredBytes = 0;

  get checksum(): InputChecksum {
    return { bytes: this.bytes, crc32: this.crc };
  }

  /** A transcript has only the input that was answered. */
  get unanswered(): string {
    return this.unansweredBytes > MAX_UNANSWERED_BYTES
      ? ''
      : Buffer.concat(this.unansweredParts).toString();
  }

  add(input: string | Buffer): void {
    this.bytes += Buffer.byteLength(input);
    this.crc = crc32(input, this.crc);
  }

  /** For a referee's stream, which has no messages. */
  addRelayed(input: Buffer): void {
    this.add(input);
    if ((this.unansweredBytes += input.length) <= MAX_UNANSWERED_BYTES)
      this.unansweredParts.push(input);
  }

  noteOutput(output: Buffer): void {
    if (output.includes('\n')) [this.unansweredParts, this.unansweredBytes] = [[], 0];
  }
}

/** `meters` is by seat. */
export function withInputs(replay: Replay, meters: readonly (InputMeter | undefined)[]): Replay {
  if (!meters.some(Boolean)) return replay;
  const { transcript } = replay;
  const unanswered = meters.map((meter) => meter?.unanswered ?? '');
  return {
    ...replay,
    ...(transcript && unanswered.some(Boolean) && { transcript: { ...transcript, unanswered } }),
    inputs: meters.map((meter) => meter?.checksum ?? null),
  };
}
