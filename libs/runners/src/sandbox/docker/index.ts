import type { Found } from '../sandbox.ts';
import type { SandboxSettings } from '../settings.ts';

export const findDocker: (
  settings: SandboxSettings,
  onNotice: (message: string) => void,
) => Promise<Found> = () => Promise.resolve({ problem: 'there is no Docker runner' });
