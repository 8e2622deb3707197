// npm runs this before it packs, and when it installs from a git URL. Neither needs isolated-vm.

import { build, isBuilt } from './build-state.js';
import { hasPackages, installPackages } from './install.js';

// A global install from a git URL leaves the development packages out.
if (!hasPackages()) installPackages();
if (!isBuilt()) build();
