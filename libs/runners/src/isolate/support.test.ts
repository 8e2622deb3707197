import { expect, it } from 'vitest';
import { admitIsolates } from './support.ts';

it('warns of the escape in isolated-vm 5, and refuses it for strangers', () => {
  expect(admitIsolates(false, '5.0.4', 'not installed')).toContain('GHSA-864f-rcv7-6rh4');
  expect(() => admitIsolates(true, '5.0.4', 'not installed')).toThrow('use Node 22 or later');
  expect(admitIsolates(true, '5.0.4', undefined)).toBeUndefined();
});

it('admits a fixed release anywhere', () => {
  expect(admitIsolates(true, '6.2.0', 'not installed')).toBeUndefined();
});
