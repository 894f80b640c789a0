#!/usr/bin/env node
// Runs the roost that npm has installed for this platform, and ends as that does.
'use strict';
const { spawn } = require('node:child_process');
const { signals } = require('node:os').constants;
const { name, optionalDependencies } = require('./package.json');

function fail(message) {
  console.error(`roost: ${message}`);
  process.exit(1);
}

function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const build = `${name}-${platform}`;
  if (!(build in optionalDependencies)) {
    fail(`there is no build for ${platform}; on Windows use WSL, and elsewhere build roost from source`);
  }
  try {
    return require.resolve(`${build}/roost`);
  } catch {
    fail(`${build} is not installed; install ${name} again with its optional dependencies. On Linux it needs glibc`);
  }
}

const program = findProgram();
const child = spawn(program, process.argv.slice(2), { stdio: 'inherit' });
for (const signal of ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM']) {
  process.on(signal, () => child.kill(signal));
}
child.on('error', (error) => fail(`${program} did not start: ${error.message}`));
child.on('exit', (code, signal) => process.exit(code ?? 128 + signals[signal]));
