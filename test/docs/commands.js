import { spawnSync } from 'node:child_process';

/** The fenced blocks of a page, each with its language, its text and the prose before it. */
export function readBlocks(markdown) {
  const fenced =
    /(?<prose>[^]*?)^(?<indent> *)```(?<language>\w*)\n(?<body>[^]*?)^\k<indent>```$/gm;
  return [...markdown.matchAll(fenced)].map(({ groups: { prose, indent, language, body } }) => ({
    prose: prose.trim(),
    language,
    text: body.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
  }));
}

/** Bash only warns of a here-document that has not ended, and lets a last backslash pass. */
function isComplete(command) {
  const { status, stderr } = spawnSync('bash', ['-n'], { input: command });
  return status === 0 && stderr.length === 0 && !command.endsWith('\\');
}

/** Cuts a block where a terminal would show its prompt again. */
export function splitCommands(block) {
  const commands = [];
  let lines = [];
  for (const line of block.trimEnd().split('\n')) {
    if (lines.length === 0 && /^\s*(#|$)/.test(line)) continue;
    lines.push(line);
    if (!isComplete(lines.join('\n'))) continue;
    commands.push(lines.join('\n'));
    lines = [];
  }
  if (lines.length > 0) throw new Error(`bash cannot read this command:\n${lines.join('\n')}`);
  return commands;
}
