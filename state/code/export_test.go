package code

// Languages lets the tests that hold for every language list them.
var Languages = languages

// Rest frees what an owner does when it has not been used for a while.
func (w *Workspaces) Rest() { w.pool.Rest() }
