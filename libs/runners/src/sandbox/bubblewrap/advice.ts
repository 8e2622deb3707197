// What to tell someone whose bubblewrap is installed and does not start.

import { readFileSync, realpathSync } from 'node:fs';

const SHORTAGE =
  /EAGAIN|E[MN]FILE|ENOMEM|ENOSPC|temporarily unavailable|Too many open|allocate memory/;
/** Ubuntu's restriction lets a namespace be made, and then denies the first use of it. */
const DENIED = /Permission denied|Operation not permitted|No permissions/;
const APPARMOR_RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const PROFILE_FILE = '/etc/apparmor.d/bwrap';

/** Most kernels lack the setting, and some show it only to root. */
function isOn(setting: string): boolean {
  try {
    return readFileSync(setting, 'utf8').trim() === '1';
  } catch {
    return false;
  }
}

/** On one line, so that it can be pasted from a table or a log. */
function allowInAppArmor(bwrap: string): string {
  const profile = `abi <abi/4.0>, profile bwrap ${realpathSync(bwrap)} flags=(unconfined) { userns, }`;
  return `echo '${profile}' | sudo tee ${PROFILE_FILE} && sudo apparmor_parser -r ${PROFILE_FILE}`;
}

/** What to do about the words with which `bwrap` failed. */
export function adviceOn(
  complaint: string,
  bwrap: string,
  restriction = APPARMOR_RESTRICTION,
): string {
  if (SHORTAGE.test(complaint))
    return 'The machine is short of processes, open files, memory or disk';
  if (/(execvp|spawn|execute) perl/.test(complaint)) return 'Install perl';
  if (/Unknown option/.test(complaint)) return 'Install version 0.6.1 or later';
  if (isOn(restriction) && DENIED.test(complaint))
    return `AppArmor restricts user namespaces here, as on Ubuntu 24.04. To allow bubblewrap's, run this once (for a container, on its host): ${allowInAppArmor(bwrap)}`;
  return 'It needs user namespaces, which a container, AppArmor or a sysctl may forbid';
}
