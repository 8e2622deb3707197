import { InputError, type BotFile, type SandboxName } from '@ludus/contracts';

/** ELF's numbers for them, and Node's names. */
const PROCESSORS: Readonly<Record<number, string>> = {
  3: 'ia32',
  21: 'ppc64',
  22: 's390x',
  40: 'arm',
  62: 'x64',
  183: 'arm64',
  243: 'riscv64',
};

const linuxOn = (processor: string) => `Linux on ${processor}`;

/** Where bots run. */
export type Host = { readonly name: SandboxName };

/** Docker on macOS runs Linux, in the images of the machine's own processor. */
const platformAt = (host: Host | undefined) =>
  host?.name === 'none' && process.platform === 'darwin' ? 'macOS' : linuxOn(process.arch);

/** What a program, library or object file was compiled for. Undefined for any other file. */
export function platformOf({ bytes }: BotFile): string | undefined {
  const head = Buffer.from(bytes.subarray(0, 20));
  const hex = head.toString('hex');
  // A Java class begins like a universal binary, but has a version of 45 or more for the count.
  if (/^(c[ef]faedfe|feedfac[ef]|cafebabe000000[01])/.test(hex)) return 'macOS';
  if (hex.startsWith('4d5a') && head.includes(0)) return 'Windows';
  if (!hex.startsWith('7f454c46') || head.length < 20) return undefined;
  return linuxOn(PROCESSORS[head.readUInt16LE(18)] ?? 'another processor');
}

/** With no host, as when a bot is packed, that is taken to be Linux. */
export const isForeign = (file: BotFile, host?: Host) =>
  (platformOf(file) ?? platformAt(host)) !== platformAt(host);

export function refuseForeign(file: BotFile, host: Host | undefined): void {
  if (!isForeign(file, host)) return;
  throw new InputError(
    `"${file.path}" is a ${platformOf(file)} binary, and bots run under ${platformAt(host)}: give its source instead`,
  );
}

/** A static library with no object file in it that could be linked here. */
export function isForeignLibrary({ path, bytes }: BotFile): boolean {
  if (!path.endsWith('.a')) return false;
  const start = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).indexOf('\x7fELF');
  return start < 0 || isForeign({ path, bytes: bytes.subarray(start) });
}

/** `#!`, ELF, Mach-O, and a universal binary, which differs from a Java class only in its count. */
const PROGRAM_START = /^(2321|7f454c46|c[ef]faedfe|feedfac[ef]|cafebabe000000[01])/;

/** Packages keep no modes, so a program is known by its first bytes. */
export function isProgram({ bytes }: BotFile): boolean {
  return PROGRAM_START.test(Buffer.from(bytes.subarray(0, 8)).toString('hex'));
}
