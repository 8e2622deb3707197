// What the host's main thread sends to its parent.

import { writeFileSync } from 'node:fs';
import { FRAME_FD, asLine, type Frame } from '../wire.ts';

let unsent = '';

export function queueFrame(frame: Frame, attachment = ''): void {
  unsent += asLine(`${JSON.stringify(frame)}\t${attachment}`);
}

export function flushFrames(): void {
  writeFileSync(FRAME_FD, unsent);
  unsent = '';
}

export function sendFrame(frame: Frame): void {
  queueFrame(frame);
  flushFrames();
}
