import { InputError, isLoopback, messageOf } from '@ludus/contracts';
import { asLine } from '@ludus/ludus/text';
import type { Command } from 'commander';
import type { AddressInfo } from 'node:net';
import {
  dataOption,
  jobsOption,
  sandboxOption,
  wholeNumber,
  withBotSettings,
  withConditions,
  withLudus,
} from '../../flags.ts';
import { onInterrupt, print, tell, urlOf, warn } from '../../terminal.ts';

/** Where the course's web game looks for the original bot. */
const DEFAULT_PORT = 5000;

type ServeFields = Record<'game' | 'bot' | 'host', string> & {
  readonly port: number;
  readonly api?: string;
};

const serveBot = withLudus<ServeFields>(async (ludus, input, library) => {
  const { host, port } = input;
  // Node would take it for every address.
  if (host.trim() === '') throw new InputError('--host must name an address');
  const { name, ...bot } = await library.offerBot(ludus, input);
  const { createServer } = await import('./server.ts');
  const { jobs } = ludus.settings;
  const server = createServer({ ...bot, jobs, report: (message) => tell(asLine(message)) });
  try {
    await server.listen({ host, port });
  } catch (error) {
    throw new InputError(`cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
  }
  if (!isLoopback(host)) warn('the API has no password: whoever reaches this port can use the bot');
  const bound = server.server.address() as AddressInfo;
  await new Promise<void>((resolve) => {
    onInterrupt(resolve);
    print(`${name} answers at ${urlOf(host, bound.port)}/`);
  });
  await server.close();
});

export function addServeBot(program: Command): void {
  const command = program
    .command('serve-bot')
    .description('offer a bot as a web service')
    .argument('<game>', "a bundled game's name, or your own game's file or folder")
    .argument('<bot>', 'a file, a folder, an archive, builtin:NAME or a registered NAME[@VERSION]')
    .option('--api <protocol>', 'json-http, or in Hive hanze, which is its default')
    .option('--port <n>', '0 takes any free one', wholeNumber(0, 65_535), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(dataOption())
    .addOption(jobsOption(1))
    .addOption(sandboxOption());
  withConditions(withBotSettings(command)).action(serveBot);
}
