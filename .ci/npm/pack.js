// Makes npm's packages: one with each target's program, and the launcher, which depends on them.
// Usage: node .ci/npm/pack.js VERSION WORK OUT TARGET..., in the root of the source.
// A target is such as linux_amd64, and its program is WORK/TARGET/roost.
'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const launcher = require('./package.json');

const [fullVersion, work, out, ...targets] = process.argv.slice(2);
const version = fullVersion.split('+')[0]; // npm drops a version's build metadata

// stage makes a package's folder.
function stage(manifest, ...files) {
  const dir = path.join(work, 'npm', manifest.name);
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(path.join(dir, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  for (const file of ['LICENSE', ...files]) {
    fs.copyFileSync(file, path.join(dir, path.basename(file)));
  }
  return dir;
}

const optionalDependencies = {};
const dirs = targets.map((target) => {
  const [os, arch] = target.split('_');
  const cpu = arch === 'amd64' ? 'x64' : arch;
  const name = `${launcher.name}-${os}-${cpu}`;
  optionalDependencies[name] = version;
  return stage({
    name,
    version,
    description: `The program of ${launcher.name} for ${os} on ${cpu}`,
    license: launcher.license,
    os: [os],
    cpu: [cpu],
    libc: os === 'linux' ? ['glibc'] : undefined,
    preferUnplugged: true, // Yarn would keep it in a zip file, from which it cannot run
  }, path.join(work, target, 'roost'));
});
dirs.push(stage({ ...launcher, version, optionalDependencies }, path.join(__dirname, 'launcher.js'), 'README.md'));

const packed = execFileSync('npm', ['pack', '--json', '--offline', '--pack-destination', out, ...dirs]);
for (const { filename } of JSON.parse(packed)) {
  console.log(path.join(out, filename));
}
