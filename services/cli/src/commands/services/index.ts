import type { Command } from 'commander';
import { dataOption, duration, jobsOption, sandboxOption, wholeNumber } from '../../flags.ts';
import type { ServiceFlags, ServiceName } from './service-process.ts';

export function addServices(program: Command, version: string): void {
  const service = (name: ServiceName, description: string, portHelp: string) =>
    program
      .command(name)
      .description(description)
      .option('--port <n>', portHelp, wholeNumber(0, 65_535))
      .option('--host <address>', 'the address to listen on', '127.0.0.1')
      .addOption(dataOption())
      .action(async (flags: ServiceFlags) => {
        const { ServiceProcess } = await import('./service-process.ts');
        await new ServiceProcess(flags, version).run(name);
      });
  const withWorker = (command: Command, leastJobs: number) =>
    command
      .addOption(jobsOption(leastJobs))
      .addOption(sandboxOption())
      .option(
        '--grace <duration>',
        'time to finish the batches under way after SIGTERM (default: 25s)',
        duration,
      );
  const api = 'of the REST API, /metrics, /healthz and /readyz (default: 7700)';
  const probes = 'serve /metrics, /healthz and /readyz here';

  withWorker(
    service('serve', 'start the coordinator, a worker and the results service together', api),
    0,
  );
  service('coordinator', 'start the REST API and the scheduler', api);
  withWorker(service('worker', "play a coordinator's matches", probes), 1).option(
    '--server <url>',
    'the coordinator (LUDUS_SERVER)',
  );
  service('results', 'store results and keep ratings current', probes);
}
