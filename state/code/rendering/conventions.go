package rendering

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/roost/roost/state/code/engine/compact"
	"github.com/roost/roost/state/code/engine/inflect"
	"github.com/roost/roost/state/code/engine/lexer"
	"github.com/roost/roost/state/code/lang"
)

// A convention is how the frameworks of some languages name their templates.
type convention struct {
	// named returns the site that an argument is, or the zero Site.
	named func(File, argument) Site
	// patterns find the names that are not in quotes.
	patterns []pattern
	// implied, if set, returns the names of what a definition renders without saying so.
	implied func(File, *lang.Def) []string
}

// A pattern has a name as its first group. It is tried on a span only if that has its hint.
type pattern struct {
	kind   lexer.Kind
	hint   string
	regexp *regexp.Regexp
	site   func(f File, name string, at int) Site
}

func conventionOf(file string) convention {
	switch path.Ext(file) {
	case ".rb", ".erb", ".haml", ".slim", ".jbuilder", ".builder":
		return conventions().rails
	case ".php":
		return conventions().laravel
	case ".cs", ".cshtml":
		return conventions().aspNet
	}
	return conventions().others
}

var conventions = sync.OnceValue(func() (all struct{ rails, laravel, aspNet, others convention }) {
	all.rails = convention{railsName, []pattern{
		{lexer.Code, "render", regexp.MustCompile(`\brender[ (]+(?:[@\w]+\.)*@?([a-z_]+)\s*(?:[,)]|-?$)`), railsCollection},
	}, railsImplied}
	all.laravel = convention{laravelName, []pattern{{lexer.Markup, "<x-", regexp.MustCompile(`<x-([\w.-]+)`), bladeComponent}}, nil}
	all.aspNet = convention{aspNetName, []pattern{
		{lexer.Markup, "<partial", regexp.MustCompile(`<partial\s(?:[^>]*\s)?name="([^"]+)"`), func(f File, name string, _ int) Site { return Site{Names: razorNames(f, name)} }},
		{lexer.Code, "View(", regexp.MustCompile(`\b((?:Partial)?View)\(\s*[^"\s]`), actionView},
	}, razorPage}
	all.others = convention{pathName, []pattern{
		{lexer.Code, "", regexp.MustCompile(`^~?#?>\s*([\w./-]+)`), func(_ File, name string, _ int) Site { return Site{Names: []string{name}} }},
	}, nil}
	return all
})

func (c convention) unquoted(f File, start, end int, kind lexer.Kind) (sites []Site) {
	for _, p := range c.patterns {
		if p.kind != kind || !bytes.Contains(f.Text[start:end], []byte(p.hint)) || p.hint == "" && !f.Syntax.IsMarkup {
			continue
		}
		for _, match := range p.regexp.FindAllSubmatchIndex(f.Text[start:end], -1) {
			site := p.site(f, string(f.Text[start+match[2]:start+match[3]]), start+match[2])
			site.At = start + match[2]
			sites = append(sites, site)
		}
	}
	return sites
}

// pathName is the convention of Django, Jinja, Twig, Go, Handlebars and Express: a path from a folder of templates.
func pathName(f File, arg argument) Site {
	const renders = " extends include import from embed render render_template render_to_string get_template TemplateResponse " +
		"template_name inclusion_tag template ParseFiles "
	name := strings.TrimLeft(arg.text, "./")
	known := compact.Listed(renders, arg.lead) && (f.Syntax.IsMarkup || arg.lead != "import" && arg.lead != "from") ||
		arg.lead == "f" && bytes.Contains(arg.line, []byte("render")) ||
		bytes.Contains(arg.line, []byte("render(request")) || bytes.Contains(arg.line, []byte(".ExecuteTemplate(")) || bytes.Contains(arg.line, []byte(".HTML("))
	switch {
	case name == "" || arg.computed && !known:
		return Site{}
	case arg.computed:
		return Site{Prefix: name}
	case known:
		return Site{Names: []string{"templates/" + name, "views/" + name, name}, Block: name}
	case IsTemplate("templates/" + name):
		return Site{Likely: true, Names: []string{"templates/" + name, name}}
	case strings.Contains(arg.text, "/") && name == arg.text:
		return Site{Likely: true, Names: []string{"templates/" + name}}
	}
	return Site{}
}

// railsFolder returns the folder under views that belongs to a controller, a mailer or a template.
func railsFolder(file string) string {
	for _, root := range [...]string{"/controllers/", "/mailers/"} {
		if _, rest, ok := strings.Cut("/"+file, root); ok && path.Ext(file) == ".rb" {
			return strings.TrimSuffix(strings.TrimSuffix(rest, ".rb"), "_controller")
		}
	}
	_, folder, _ := strings.Cut("/"+path.Dir(file), "/views/")
	return folder
}

func railsName(f File, arg argument) Site {
	inRender, name := bytes.Contains(arg.line, []byte("render")), strings.TrimPrefix(arg.text, "/")
	isController := path.Ext(f.Path) == ".rb" && !strings.Contains(f.Path, "helpers/") && !strings.Contains(f.Path, "/views/")
	switch {
	case arg.lead == "layout" && isController:
		return arg.site("views/layouts/"+name, "views/"+name)
	case arg.lead == "partial", arg.lead == "spacer_template", (arg.lead == "render" || arg.lead == "layout" && inRender) && !isController:
		folder, last := path.Split(name)
		name = folder + "_" + last
	case arg.lead == "render", arg.lead == "render_to_string", arg.lead == "template_name", inRender && (arg.lead == "action" || arg.lead == "template"):
	default:
		return Site{}
	}
	if strings.Contains(name, "/") {
		return arg.site("views/" + name)
	}
	return arg.site(path.Join("views", railsFolder(f.Path), name), "views/application/"+name)
}

// railsCollection is for a record or a list of them, which is rendered with the partial of its model.
func railsCollection(_ File, variable string, _ int) Site {
	return Site{Likely: true, Names: []string{variable + "/_" + inflect.Singular(variable), variable + "s/_" + variable}}
}

func railsImplied(f File, def *lang.Def) []string {
	switch folder := railsFolder(f.Path); {
	case folder == "" || path.Ext(f.Path) != ".rb":
	case def.Kind == lang.Method:
		return []string{path.Join("views", folder, def.Name)}
	case def.Kind == lang.Class:
		return []string{"views/layouts/" + folder}
	}
	return nil
}

func laravelName(f File, arg argument) Site {
	const first = " view markdown component each extends extendsFirst include includeFirst includeIf "
	line := bytes.TrimRight(arg.line, `"'`)
	isFirst := compact.Listed(first, arg.lead) && !bytes.HasSuffix(line, []byte("::view(")) && !strings.HasSuffix(arg.text, ".php")
	if !isFirst && (!bytes.ContainsAny(line, "@:") || !laterArgument().Match(line)) {
		return pathName(f, arg)
	}
	name := arg.text
	if _, rest, ok := strings.Cut(name, "::"); ok { // a package's own
		name = rest
	}
	return arg.site("views/" + strings.ReplaceAll(name, ".", "/"))
}

// laterArgument matches the code before a view's name that no function's own name leads.
var laterArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@include(?:When|Unless|First)\b|View::make\($|Route::view\(.*,\s*$`)
})

func bladeComponent(_ File, tag string, _ int) Site {
	name := "components/" + strings.ReplaceAll(tag, ".", "/")
	return Site{Names: []string{name, name + "/index", name + "/" + path.Base(name)}}
}

func aspNetName(f File, arg argument) Site {
	if !compact.Listed(" View PartialView Partial PartialAsync RenderPartial RenderPartialAsync Layout ", arg.lead) {
		return pathName(f, arg)
	}
	return arg.site(razorNames(f, arg.text)...)
}

// razorNames returns where ASP.NET looks for a view that a controller, a view component or another view names.
func razorNames(f File, name string) []string {
	if strings.HasSuffix(name, ".cshtml") {
		return []string{strings.TrimLeft(name, "~./")}
	}
	own := stem(f.Path)
	return []string{
		path.Join("Views", strings.TrimSuffix(own, "Controller"), name), path.Join("Components", strings.TrimSuffix(own, "ViewComponent"), name),
		path.Join(path.Dir(f.Path), name), path.Join("Shared", name), path.Join(path.Dir(path.Dir(f.Path)), name),
	}
}

// actionView is for a call of View without a name, which takes that of its action.
func actionView(f File, _ string, at int) Site {
	if f.Facts == nil || f.Facts.Enclosing(uint32(at)) == nil {
		return Site{}
	}
	action := strings.TrimSuffix(f.Facts.Enclosing(uint32(at)).Name, "Async")
	if action == "Invoke" { // of a view component
		action = "Default"
	}
	return Site{Likely: true, Names: razorNames(f, action)}
}

func razorPage(f File, def *lang.Def) []string {
	isHandler := def.Kind == lang.Method && (strings.HasPrefix(def.Name, "OnGet") || strings.HasPrefix(def.Name, "OnPost"))
	if page, ok := strings.CutSuffix(f.Path, ".cshtml.cs"); ok && isHandler {
		return []string{page + ".cshtml"}
	}
	return nil
}
