/** Takes a host as a URL or a command line spells it. No other name is trusted to stay on this machine. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}
