// What the surveys of Vue and Svelte share. Each framework's own tool translates a component
// for the TypeScript checker, and typescript.js then reads the translation.
const { createRequire } = require("module");
const paths = require("path");
const tools = paths.dirname(paths.dirname(process.argv[1]));
const load = createRequire(tools + "/");

// nearest gives the first of some files in the folders above a file.
function nearest(file, names) {
  for (let folder = paths.dirname(file); folder.startsWith(process.cwd()); folder = paths.dirname(folder)) {
    const found = names.map((name) => paths.join(folder, name)).find(load("typescript").sys.fileExists);
    if (found) return found;
  }
}

// settingsFor gives the aliases that hold in a file: its project's, or else the framework's usual one.
const settings = new Map();
function settingsFor(file, alias) {
  const ts = load("typescript");
  const config = nearest(file, ["tsconfig.app.json", "tsconfig.json", "jsconfig.json", "package.json"]);
  if (config && !settings.has(config)) {
    const { paths: aliases, baseUrl, pathsBasePath } = ts.getParsedCommandLineOfConfigFile(config, {}, { ...ts.sys, readDirectory: () => [] }).options;
    settings.set(config, aliases ? { paths: aliases, baseUrl, pathsBasePath } : { paths: alias, pathsBasePath: paths.dirname(config) });
  }
  return settings.get(config);
}
