#!/usr/bin/env node
process.argv.splice(2, 0, 'filler-vm');
import('./ludus.js');
