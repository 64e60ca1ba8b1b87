// Package invitation knows people by their SSH public keys.
package invitation

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"rehang/campaign"
)

// Owners says whose each public key is.
type Owners map[string]string

// Of returns the owner of a key, if it has one.
func (o Owners) Of(key ssh.PublicKey) (name string, known bool) {
	name, known = o[string(key.Marshal())]
	return name, known
}

// OwnersAmong reads some people's keys. No two of them may have the same.
func OwnersAmong(people map[string]campaign.Person) (Owners, error) {
	owners := Owners{}
	for _, name := range slices.Sorted(maps.Keys(people)) {
		for _, line := range people[name].Keys {
			key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
			// The limits in options and certificates would not be kept.
			if _, certificate := key.(*ssh.Certificate); err != nil || len(options) > 0 || certificate {
				return nil, fmt.Errorf("%s's key %.30q is not a public key; it should be the one line of a file such as id_ed25519.pub", name, line)
			}
			if other, taken := owners.Of(key); taken && other != name {
				return nil, fmt.Errorf("%s and %s have the same key", other, name)
			}
			owners[string(key.Marshal())] = name
		}
	}
	return owners, nil
}

// NewPerson returns someone who could be added to a project, with the public
// keys in text, one a line.
func NewPerson(p *campaign.Project, name string, role campaign.Role, text string) (campaign.Person, error) {
	person := campaign.Person{Role: role}
	if strings.Contains(text, "PRIVATE KEY") {
		return person, errors.New("this is a private key, which its owner should keep to themselves; use the file that ends in .pub")
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			person.Keys = append(person.Keys, line)
		}
	}
	if len(person.Keys) == 0 {
		return person, errors.New("there is no key in it")
	}
	people := map[string]campaign.Person{}
	maps.Copy(people, p.Settings.People)
	people[name] = person
	_, err := OwnersAmong(people)
	return person, err
}
