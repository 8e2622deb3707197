import { ROLES } from '@ludus/contracts';
import { Option, type Command } from 'commander';
import { lazily } from '../declaring.ts';
import { withPlace } from '../flags.ts';

export function addTokens(program: Command): void {
  const load = () => import('../commands/tokens/index.ts');
  const tokens = program.command('tokens').description('say who may use a server');
  const csv = () => new Option('--csv', 'print them as CSV').conflicts('json');

  withPlace(tokens.command('create'))
    .description('make a token for each name, and show it this once')
    .argument('[names...]', 'a name that is known keeps its bots and evaluations')
    .option('--from <file>', 'a class list: a name on each line, or CSV; - for standard input')
    .option('--column <heading>', 'the column of the list that holds the names')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).default('member'))
    .option('--replace', "revoke these names' earlier tokens")
    .addOption(csv())
    .action(lazily(load, 'create'));
  withPlace(tokens.command('list', { isDefault: true }))
    .description('list the tokens, without their secrets')
    .addOption(csv())
    .action(lazily(load, 'list'));
  withPlace(tokens.command('revoke'))
    .description('end tokens; bots and evaluations stay')
    .argument('<tokens...>', "each is a token's id, or a name for all of its tokens")
    .action(lazily(load, 'revoke'));
  withPlace(tokens.command('whoami'))
    .description("show whose token LUDUS_TOKEN is, with a member's quotas")
    .action(lazily(load, 'whoami'));
}
