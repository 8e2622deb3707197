import { counted } from '@ludus/format';
import { table } from '@ludus/ludus/text';
import type { Command } from 'commander';
import { sandboxOption, withLudus, withPlace } from '../../flags.ts';
import { EXIT, printEither } from '../../terminal.ts';

export function addDoctor(program: Command, version: string): void {
  const doctor = withLudus(async (ludus, flags, library) => {
    const checks = await library.examine(ludus);
    if (checks.some(({ status }) => status === 'failed')) process.exitCode = EXIT.failed;
    const { node } = process.versions;
    const platform = `${process.platform} ${process.arch}`;
    const cores = ludus.settings.jobs;
    const rows = checks.map(({ name, status, detail }) => [name, status, detail]);
    printEither(
      flags,
      { ludus: version, node, platform, cores, checks },
      `Ludus ${version} on Node ${node}, ${platform}, ${counted(cores, 'core')}`,
      '',
      table('l', rows),
    );
  });
  withPlace(program.command('doctor'))
    .description('check what this machine can run')
    .addOption(sandboxOption())
    .action(doctor);
}
