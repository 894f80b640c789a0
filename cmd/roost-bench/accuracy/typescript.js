// Prints a survey of the working directory by the TypeScript language service's checker.
// Its argument is the folder of the typescript package. The script before it defines components,
// which says how to translate those of a framework, if there are any.
const ts = require(process.argv[1]);
const root = process.cwd() + "/";
const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"]);

// Each translation stands beside its component, with one more extension.
const translations = new Map();
for (const file of components ? ts.sys.readDirectory(root, [components.extension]) : []) {
  try {
    const text = ts.sys.readFile(file), translation = components.translate(file, text);
    translations.set(file + translation.extension, { ...translation, file, text });
  } catch (error) { // it stays unread, so nothing in it is judged
    console.error(file, error.message);
  }
}
files.push(...translations.keys());
const host = { ...ts.sys, fileExists: (file) => translations.has(file) || ts.sys.fileExists(file), readFile: (file) => translations.get(file)?.code ?? ts.sys.readFile(file) };

// resolve finds a module by the aliases of the importer's project, or among the framework's own.
function resolve({ text }, file) {
  const own = ts.resolveModuleName(text, file, { ...options, ...settingsFor(file, components.alias) }, host);
  return own.resolvedModule || text.startsWith(".") ? own : ts.resolveModuleName(components.library(text, file), tools + "/index.ts", options, host);
}

const options = {
  allowJs: true, checkJs: true, strict: true, jsx: ts.JsxEmit.Preserve, target: ts.ScriptTarget.ESNext, types: [],
  module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler, experimentalDecorators: true,
};
const program = ts.createLanguageService({
  ...host,
  ...(components && { resolveModuleNameLiterals: (specifiers, file) => specifiers.map((specifier) => resolve(specifier, file)) }),
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => options,
  getScriptFileNames: () => [...files, ...(components?.declarations ?? [])],
  getScriptVersion: () => "1",
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(host.readFile(file) ?? ""),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
}).getProgram();
const checker = program.getTypeChecker();

const translationOf = (node) => translations.get(node.getSourceFile().fileName);
const pathOf = (node) => (translationOf(node)?.file ?? node.getSourceFile().fileName).replace(root, "");

// lineAt gives 0 for code that a translation has added.
function lineAt(node, offset = node.getStart()) {
  const translation = translationOf(node), written = translation ? translation.source(offset) : offset;
  return written === undefined ? 0 : ts.getLineAndCharacterOfPosition(translation ?? node.getSourceFile(), written).line + 1;
}
const siteOf = (node) => ({ path: pathOf(node), line: lineAt(node) });
const isWrapper = (node) => ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node) || ts.isNonNullExpression(node);
const isCode = (node) => ts.isFunctionExpression(node) || ts.isArrowFunction(node) || ts.isClassExpression(node);
const isAssignment = (node) => ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
const inner = (node) => (isWrapper(node) ? inner(node.expression) : node);
const outer = (node) => (isWrapper(node.parent) ? outer(node.parent) : node);

// holder gives the declaration that names a function or a class, which may be an assignment.
function holder(node) {
  const { parent } = isCode(node) ? outer(node) : node;
  if (ts.isPropertyAccessExpression(node) && isAssignment(parent)) return parent;
  return isCode(node) && (isAssignment(parent) || parent.initializer === outer(node)) ? parent : node;
}
const keyOf = (declaration) => `${pathOf(declaration)}:${holder(declaration).pos}:${holder(declaration).end}`;

// nameOf gives the name of a declaration that can be called, or else nothing.
function nameOf(node) {
  if (isAssignment(node)) {
    if (!ts.isPropertyAccessExpression(node.left) || !isCode(inner(node.right))) return;
    if (node.left.getText() === "module.exports") return inner(node.right).name ?? node.left.name;
    // Any other assignment may only replace what is declared elsewhere.
    const declarations = checker.getSymbolAtLocation(node.left.name)?.declarations ?? [];
    return declarations.length && holder(declarations[0]) === node ? node.left.name : undefined;
  }
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) {
    if (!node.initializer) return;
    const made = ts.isSourceFile(node.parent.parent.parent ?? node) && ts.isCallExpression(inner(node.initializer)) && inner(node.initializer).expression.getText() !== "require";
    return isCode(inner(node.initializer)) || (made && checker.getTypeAtLocation(node.name).getCallSignatures().length) ? node.name : undefined;
  }
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isMethodDeclaration(node) || ts.isGetAccessor(node) ||
      (ts.isMethodSignature(node) && ts.isInterfaceDeclaration(node.parent))) return node.name;
}

// The checker does not know that one constructor function extends another. These are the
// instance types that each is made to inherit from.
const prototypes = new Map();
const constructorOf = (prototype) => (ts.isPropertyAccessExpression(prototype) && prototype.name.text === "prototype" ? prototype.expression : prototype);
const functionOf = (prototype) => checker.getTypeAtLocation(constructorOf(prototype)).getCallSignatures()[0]?.declaration;
function findPrototypes(node) {
  if (ts.isCallExpression(node) && /(Object\.create|setPrototypeOf|inherits)$/.test(node.expression.getText())) {
    const [child, parent] = isAssignment(node.parent) ? [node.parent.left, node.arguments[0]] : node.arguments;
    if (parent && functionOf(child)) {
      const made = checker.getTypeAtLocation(constructorOf(parent)).getConstructSignatures().map((s) => s.getReturnType());
      prototypes.set(functionOf(child), [...(prototypes.get(functionOf(child)) ?? []), ...made]);
    }
  }
  ts.forEachChild(node, findPrototypes);
}

// ownerOf gives the class, interface, object literal or constructor function that has a member.
const ownerOf = (member) => (isAssignment(member) && functionOf(member.left.expression)) || member.parent;

// bases gives the members of a name in all that a class, an interface or an object literal is given as.
function bases(owner, name, seen = new Set()) {
  if (seen.has(owner)) return [];
  seen.add(owner);
  const types = ts.isObjectLiteralExpression(owner)
    ? [checker.getContextualType(owner)]
    : [...(owner.heritageClauses ?? []).flatMap((clause) => clause.types), ...ts.getJSDocImplementsTags(owner).map((tag) => tag.class)].map((type) => checker.getTypeAtLocation(type));
  types.push(...(prototypes.get(owner) ?? []));
  return types.filter(Boolean).flatMap((type) => type.types ?? [type]).flatMap((type) => [
    ...(checker.getApparentType(type).getProperty(name)?.declarations ?? []).map(keyOf),
    ...(type.symbol?.declarations ?? []).flatMap((declaration) => bases(declaration, name, seen)),
  ]);
}

function define(node) {
  const name = nameOf(node);
  const span = { from: lineAt(node), to: lineAt(node, node.end - 1), key: keyOf(node) };
  if (ts.isConstructorDeclaration(node) || ts.isSetAccessor(node)) return { ...siteOf(node), ...span, name: "", unsampled: true };
  if (!name || !ts.isMemberName(name)) return;
  // Overloads are one definition, at the first.
  const overloads = (node.symbol?.declarations ?? []).filter((d) => d.kind === node.kind && d.parent === node.parent && ts.isFunctionLike(d));
  if (overloads.length > 1 && overloads[0] !== node) return;
  if (overloads.length > 1) span.to = lineAt(node, overloads.at(-1).end);
  return { ...siteOf(name), ...span, name: name.text.replace("#", ""), bases: bases(ownerOf(node), name.text) };
}

// callOf gives the call, construction, element or decorator that an expression is the callee of.
function callOf(expression) {
  const callee = outer(expression), { parent } = callee;
  if (ts.isPropertyAccessExpression(parent) && parent.expression === callee && ["call", "apply"].includes(parent.name.text) &&
      checker.getTypeAtLocation(callee).getCallSignatures().length) return callOf(parent);
  const calls = ts.isCallOrNewExpression(parent) || ts.isDecorator(parent) ? parent.expression : ts.isJsxOpeningLikeElement(parent) ? parent.tagName : parent.tag;
  return calls === callee ? parent : undefined;
}

function use(name) {
  const expression = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  const shorthand = ts.isShorthandPropertyAssignment(name.parent);
  if (!shorthand && ts.isDeclarationName(name)) return [];
  const written = shorthand ? checker.getShorthandAssignmentValueSymbol(name.parent) : checker.getSymbolAtLocation(name);
  const aliased = written && written.flags & ts.SymbolFlags.Alias;
  const declarations = (aliased ? checker.getAliasedSymbol(written) : written)?.declarations ?? [];
  const call = callOf(expression), at = { ...siteOf(name), name: name.getText().replace("#", "") };
  const stored = isAssignment(expression.parent) && expression.parent.left === expression;
  const reads = !stored && declarations.some(ts.isGetAccessor);
  const found = { ...at, call: Boolean(call) || reads, targets: declarations.map(keyOf) };
  if (declarations.some((d) => nameOf(holder(d)))) return [found];

  // It is a variable or a property, and its type may say which function it holds.
  const type = checker.getTypeAtLocation(expression);
  if (type.flags & ts.TypeFlags.Any) return [{ ...found, targets: aliased && !declarations.length && !components ? ["library"] : [] }, ...(call ? [{ ...at, name: "" }] : [])];
  const held = (type.types ?? [type]).flatMap((t) => {
    const signatures = [...t.getCallSignatures(), ...t.getConstructSignatures()];
    return signatures.length ? [...(t.symbol?.declarations ?? []), ...signatures.flatMap((s) => s.declaration ?? [])] : [];
  }).filter((d) => nameOf(holder(d)));
  const indirect = call && !held.length ? [{ ...at, name: "" }] : [];
  // An import, or a property of the same name, is the function. Anything else may only share its type.
  const certain = (d) => found.call && Boolean(aliased || nameOf(holder(d)).getText() === name.getText());
  return [found, ...indirect, ...held.map((d) => ({ ...at, call: certain(d), targets: [keyOf(d)] })), { ...at, targets: declarations.flatMap(unpacked) }]
    .filter((u) => u === found || !u.targets || u.targets.length);
}

// unpacked gives the property that a variable was destructured from.
function unpacked(declaration) {
  if (!ts.isBindingElement(declaration) || !ts.isObjectBindingPattern(declaration.parent)) return [];
  const owner = checker.getNonNullableType(checker.getTypeAtLocation(declaration.parent));
  return (owner.getProperty((declaration.propertyName ?? declaration.name).getText())?.declarations ?? []).map(keyOf);
}

// defineComponent gives the definition that a component's whole file is.
function defineComponent(file) {
  const { text } = translationOf(file), path = pathOf(file), [stem, folder] = path.replace(/\.\w+$/, "").split("/").reverse();
  const name = (stem === "index" && folder ? folder : stem).replace(/(?:^|\W+|_)(\w)/g, (_, initial) => initial.toUpperCase());
  return { path, line: 1, name, key: path, from: 1, to: text.trimEnd().split("\n").length };
}

// componentOf gives the file whose default export a symbol is, through imports and registrations.
function componentOf(symbol, seen = new Set()) {
  if (!symbol || seen.has(symbol)) return;
  seen.add(symbol);
  const [declaration] = symbol.declarations ?? [];
  if (!declaration) return;
  if (symbol.name === "default" && translationOf(declaration)) return pathOf(declaration);
  if (symbol.flags & ts.SymbolFlags.Alias) return componentOf(checker.getImmediateAliasedSymbol(symbol), seen);
  if (ts.isShorthandPropertyAssignment(declaration)) return componentOf(checker.getShorthandAssignmentValueSymbol(declaration), seen);
  const value = ts.isPropertyAssignment(declaration) && inner(declaration.initializer);
  return value && ts.isIdentifier(value) ? componentOf(checker.getSymbolAtLocation(value), seen) : undefined;
}

// useComponent gives the use of a component that a name is. An opening tag is a call, of an unknown one if need be.
function useComponent(name) {
  const translation = translationOf(name), offset = translation?.source(name.getStart());
  const call = offset !== undefined && !ts.isPropertyAccessExpression(name.parent.expression === name ? name.parent : name) &&
    /<[\w.]*$/.test(translation.text.slice(Math.max(0, offset - 80), offset)) && !ts.isTypeReferenceNode(name.parent);
  const shorthand = ts.isShorthandPropertyAssignment(name.parent) && checker.getShorthandAssignmentValueSymbol(name.parent);
  const key = componentOf(shorthand || checker.getSymbolAtLocation(name));
  return key ? [{ ...siteOf(name), name: name.text, call, targets: [key] }] : call ? [{ ...siteOf(name), name: "" }] : [];
}

// tagsIn gives the uses of components in a comment, which is where Vue's translation names its tags.
function tagsIn(node) {
  const found = ts.isIdentifier(node) && lineAt(node) ? useComponent(node) : [];
  ts.forEachChild(node, (child) => void found.push(...tagsIn(child)));
  return found;
}

const sources = files.map((name) => program.getSourceFile(name)).filter(Boolean);
sources.forEach(findPrototypes);
const parts = sources.map((file) => {
  const definitions = translationOf(file) ? [defineComponent(file)] : [], uses = [];
  (function visit(node) {
    const definition = define(node);
    if (definition?.line && definition.from) definitions.push(definition);
    if ((ts.isMemberName(node) || (node.kind === ts.SyntaxKind.SuperKeyword && callOf(node))) && lineAt(node)) {
      uses.push(...use(node), ...(components ? useComponent(node) : []));
    }
    if (translationOf(node)) uses.push(...(node.jsDoc ?? []).flatMap(tagsIn));
    if (!ts.isTypeNode(node) || ts.isExpressionWithTypeArguments(node)) ts.forEachChild(node, visit);
  })(file);
  return { files: [pathOf(file)], definitions, uses };
});
if (components) { // the sample is of what components define or use
  const own = parts.filter((part) => part.files[0].endsWith(components.extension));
  const keys = new Set(own.flatMap((part) => [...part.definitions.map((d) => d.key), ...part.uses.flatMap((u) => u.targets ?? [])]));
  for (const definition of parts.flatMap((part) => part.definitions)) definition.unsampled ||= !keys.has(definition.key);
}
for (const part of parts) console.log(JSON.stringify(part));
