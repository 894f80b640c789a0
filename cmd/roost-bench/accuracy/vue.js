// Translates .vue files with the core of Vue's language tools, as vue-tsc does.
const vue = load("@vue/language-core");
const isVue2 = (file) => /"vue":\s*"\D*2\./.test(load("typescript").sys.readFile(nearest(file, ["package.json"]) ?? "") ?? "");
const plugins = new Map();
const components = {
  extension: ".vue",
  alias: { "@/*": ["./src/*"] },
  declarations: [],
  // library gives the name under which the tools' folder has a module of the framework.
  library: (specifier, file) => (specifier === "vue" && isVue2(file) ? "vue2" : specifier),
  translate(file, text) {
    const ts = load("typescript"), target = isVue2(file) ? 2.7 : 3.5;
    if (!plugins.has(target)) {
      const options = vue.getDefaultCompilerOptions(target);
      options.__setupedGlobalTypes = vue.setupGlobalTypes(tools, options, ts.sys);
      plugins.set(target, vue.createVueLanguagePlugin(ts, {}, options, String));
    }
    const plugin = plugins.get(target);
    const { code, extension } = plugin.typescript.getServiceScript(plugin.createVirtualCode(file, "vue", ts.ScriptSnapshot.fromString(text)));
    const map = vue.defaultMapperFactory(code.mappings);
    return { code: code.snapshot.getText(0, code.snapshot.getLength()), extension, source: (offset) => map.toSourceLocation(offset).next().value?.[0] };
  },
};
