package filetype

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// HandlesRequests reports whether a web framework looks in a file for its routes or their
// handlers, so that a test may reach the file without naming anything in it.
func HandlesRequests(file string) bool {
	name := path.Base(file)
	in := func(folders ...string) bool {
		return inFolder(file, func(folder string) bool { return slices.Contains(folders, folder) })
	}
	switch ext := path.Ext(name); ext {
	case ".py":
		return name == "urls.py" || name == "views.py" || in("views")
	case ".rb":
		return strings.HasSuffix(name, "_controller.rb") || strings.Contains(file, "app/helpers/")
	case ".php":
		return strings.HasSuffix(name, "Controller.php") || in("routes", "Middleware")
	case ".java", ".kt", ".cs":
		return hasSuffix(strings.TrimSuffix(name, ext), "Controller", "Endpoint", "Resource", ".cshtml") || name == "Program.cs" || name == "Startup.cs"
	case ".js", ".jsx", ".ts", ".tsx":
		stem := strings.TrimSuffix(name, ext)
		return in("app") && (stem == "route" || stem == "page") || strings.Contains(file, "pages/api/") || strings.HasPrefix(name, "+server.")
	}
	return false
}

// requestMarks are how the test clients of Django, Rails, Capybara, Laravel, Symfony, Spring,
// REST Assured, ASP.NET, Playwright and Cypress are called.
const requestMarks = `client.get(|client.post(|client.put(|client.patch(|client.delete(|client.head(|client.options(|client.generic(|` +
	` get "| get '| get :| post "| post '| post :| put "| put '| put :| patch "| patch '| patch :| delete "| delete '| delete :| visit |` +
	`->get(|->post(|->put(|->patch(|->delete(|getJson(|postJson(|putJson(|patchJson(|deleteJson(|->call(|->request(|` +
	`MockMvc|WebTestClient|TestRestTemplate|RestAssured|HttpClient|CreateClient(|page.goto(|request.get(|request.post(|cy.visit(|cy.request(`

// FirstRequest returns the offset of what looks like an HTTP request in a test, or -1.
func FirstRequest(text []byte) int {
	for mark := range strings.SplitSeq(requestMarks, "|") {
		if at := bytes.Index(text, []byte(mark)); at >= 0 {
			return at + 1
		}
	}
	// Rails' own form is a verb and a route's helper: get cart_path.
	at := 0
	for line := range bytes.Lines(text) {
		if verb, rest, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" ")); slices.Contains([]string{"get", "post", "put", "patch", "delete"}, string(verb)) &&
			(bytes.Contains(rest, []byte("_path")) || bytes.Contains(rest, []byte("_url"))) {
			return at
		}
		at += len(line)
	}
	return -1
}
