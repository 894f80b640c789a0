// Translates .svelte files with svelte2tsx, as Svelte's language server does.
const { svelte2tsx } = load("svelte2tsx");
const { TraceMap, originalPositionFor } = load("@jridgewell/trace-mapping");
const components = {
  extension: ".svelte",
  alias: { "$lib/*": ["./src/lib/*"] },
  declarations: ["svelte-shims-v4.d.ts", "svelte-jsx-v4.d.ts"].map((name) => `${tools}/node_modules/svelte2tsx/${name}`),
  library: (specifier) => specifier,
  translate(file, text) {
    const ts = load("typescript"), isTsFile = /<script[^>]*\blang=["']ts/.test(text);
    const { code, map } = svelte2tsx(text, { filename: file, isTsFile });
    const trace = new TraceMap(map), written = { text }, made = { text: code };
    return {
      code,
      extension: isTsFile ? ".ts" : ".js",
      // The map also puts added code somewhere, so a word must be the same on both sides.
      source(offset) {
        const at = ts.getLineAndCharacterOfPosition(made, offset);
        const { line, column } = originalPositionFor(trace, { line: at.line + 1, column: at.character });
        const found = line && ts.getLineStarts(written)[line - 1] + column;
        return line && text.startsWith(/^[\w$]*/.exec(code.slice(offset, offset + 80))[0], found) ? found : undefined;
      },
    };
  },
};
