// Only text is compared here: nothing is looked up or called.

import { expect, it } from 'vitest';
import { AllowedHosts } from './allowed-hosts.ts';

/** Set aside for documentation, and so standing in for any public address. */
const PUBLIC = '203.0.113.7';

it.each([
  ['', 'bots.example', PUBLIC, false],
  ['bots.example', 'bots.example', PUBLIC, true],
  ['bots.example', 'bots.example.', '2001:db8::1', true],
  ['bots.example', 'robots.example', PUBLIC, false],
  ['bots.example', 'a.bots.example', PUBLIC, false],
  ['*.bots.example', 'a.b.bots.example', PUBLIC, true],
  ['*.bots.example', 'robots.example', PUBLIC, false],
  ['*', PUBLIC, PUBLIC, true],
  ['other.example;\r\n HTTP://Bots.Example:5000/ ,', 'bots.example', PUBLIC, true],
  ['bücher.example', 'xn--bcher-kva.example', PUBLIC, true],
  ['bots.example:5001', 'bots.example', PUBLIC, false],
  ['10.1.0.0/16:5000', 'hive-ai', '10.1.2.3', true],
  ['10.1.0.0/16', 'hive-ai', '10.2.2.3', false],
  ['[fd00::/8]:5000', 'hive-ai', 'fd00::3', true],
  ['::1', '::1', '::1', true],
  ['localhost', '127.0.0.1', '127.0.0.1', true],
])('"%s" on %s at %s says %s', (list, host, address, allowed) => {
  expect(AllowedHosts.parse(list).allows({ host, port: 5000 }, address)).toBe(allowed);
});

it.each([
  ...['127.0.0.1', '0.0.0.0', '10.0.0.1', '172.31.0.1', '192.168.1.1', '169.254.1.1', '100.64.0.1'],
  ...['::1', '::', 'fd00::1', 'fe80::1', '::ffff:10.0.0.1', '64:ff9b::a00:1', '2002:a00:1::'],
])('no name opens %s', (address) => {
  const endpoint = { host: 'bots.example', port: 80 };
  expect(AllowedHosts.parse('bots.example *').allows(endpoint, address)).toBe(false);
  expect(AllowedHosts.ALL.allows(endpoint, address)).toBe(true);
});

it.each(['10.0.0.0/33', '10.0.0', 'bots.example/hive', 'a*.example', 'a:0', 'a:b', 'ada:secret@a'])(
  'refuses the entry %s',
  (entry) => {
    expect(() => AllowedHosts.parse(entry)).toThrow(/^LUDUS_URL_HOSTS: (?!.*secret)/);
  },
);
