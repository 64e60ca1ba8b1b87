package invitation_test

import (
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"rehang/campaign"
	"rehang/campaign/invitation"
)

// FuzzNewPerson reads files of keys. Only plain public keys may be let in.
func FuzzNewPerson(f *testing.F) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f sample\n"
	f.Add("# a comment\n" + key)
	f.Add(`command="true" ` + key)
	f.Fuzz(func(t *testing.T, text string) {
		person, err := invitation.NewPerson(new(campaign.Project), "ann", campaign.Annotator, text)
		if err != nil {
			return
		}
		for _, line := range person.Keys {
			if _, _, options, rest, err := gossh.ParseAuthorizedKey([]byte(line)); err != nil || len(options)+len(rest) > 0 {
				t.Errorf("accepted %q", line)
			}
		}
	})
}
