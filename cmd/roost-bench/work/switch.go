package work

import "context"

// Switch makes the sandbox's checkout that of another repository's HEAD, as a pull would.
func (s Sandbox) Switch(ctx context.Context, repository string) error {
	if err := git(ctx, s.Checkout, "fetch", repository); err != nil {
		return err
	}
	return checkOut(ctx, s.Checkout, "checkout", "--detach", "FETCH_HEAD")
}
