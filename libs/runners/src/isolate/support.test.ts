import { tempFolder, writeFiles } from '#test/files.ts';
import { expect, it } from 'vitest';
import { admitIsolates, isolatedVmVersion } from './support.ts';

it('warns of the escape in isolated-vm 5, and refuses it for strangers', () => {
  expect(admitIsolates(false, '5.0.4', 'not installed')).toContain('GHSA-864f-rcv7-6rh4');
  expect(() => admitIsolates(true, '5.0.4', 'not installed')).toThrow('use Node 22 or later');
  expect(admitIsolates(true, '5.0.4', undefined)).toBeUndefined();
});

it('admits a fixed release anywhere', () => {
  expect(admitIsolates(true, '6.2.0', 'not installed')).toBeUndefined();
});

it('takes an isolated-vm that was not compiled for none, and says how npm 12 compiles it', () => {
  const folder = tempFolder({ 'node_modules/isolated-vm/package.json': '{ "version": "5.0.4" }' });
  expect(isolatedVmVersion(`${folder}/`)).toBeUndefined();
  expect(() => admitIsolates(false, undefined, undefined)).toThrow('--allow-scripts=isolated-vm');
  writeFiles(folder, { 'node_modules/isolated-vm/out/isolated_vm.node': '' });
  expect(isolatedVmVersion(`${folder}/`)).toBe('5.0.4');
  expect(isolatedVmVersion()).toMatch(/^[5-7]\./);
});
