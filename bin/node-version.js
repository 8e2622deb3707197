/** The least minor release of each major one for which isolated-vm and NestJS both work. */
const SUPPORTED = { 20: 19, 22: 13, 24: 0, 26: 0 };

export function requireSupportedNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (minor >= SUPPORTED[major]) return;
  console.error(
    `ludus: Node ${process.versions.node} is not supported. Install Node 26 from https://nodejs.org (24, 22.13 and 20.19 work too).`,
  );
  process.exit(4);
}
