// Brings a checkout to where it can run. With nothing to do it only looks at file times.

import { build, isBuilt } from './build-state.js';
import { install, isInstalled } from './install.js';
import { withSetupLock } from './setup-lock.js';

if (!isInstalled() || !isBuilt()) {
  try {
    await withSetupLock(() => {
      if (!isInstalled()) install();
      if (!isBuilt()) build();
    });
  } catch (error) {
    console.error(`ludus: ${error.message}`);
    process.exit(4);
  }
}
