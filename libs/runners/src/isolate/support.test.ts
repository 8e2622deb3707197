import { expect, it } from 'vitest';
import { admitIsolates } from './support.ts';

it('warns of the escape in isolated-vm 5, and refuses it beyond loopback', () => {
  expect(admitIsolates(false, '5.0.4')).toContain('GHSA-864f-rcv7-6rh4');
  expect(() => admitIsolates(true, '5.0.4')).toThrow('use Node 22 or 24');
});

it('admits a fixed release anywhere', () => {
  expect(admitIsolates(true, '6.2.0')).toBeUndefined();
});
