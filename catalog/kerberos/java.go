package kerberos

import (
	"github.com/hivesh/hivesh/lang/settings"
)

// JavaLogin is how a JVM that this process starts becomes the same user to Hadoop's UserGroupInformation.
type JavaLogin struct {
	Options []string // for the java command
	Env     []string // to lay over this process's
	// With a keytab, the JVM must call loginUserFromKeytab with these. Without one, Hadoop finds the ticket by itself.
	Keytab, Principal string
}

// ForJava is empty unless the settings ask for Kerberos on Hadoop. It fails as a login here would, and asks no KDC.
func ForJava(values settings.Values) (JavaLogin, error) {
	if !ForHadoop(values) {
		return JavaLogin{}, nil
	}
	config := Configure(values)
	login, err := config.Login()
	if err != nil {
		return JavaLogin{}, err
	}
	files, err := realmFiles()
	if err != nil {
		return JavaLogin{}, err
	}
	// Java does not read KRB5_CONFIG, and takes one file.
	java := JavaLogin{Options: []string{"-Djava.security.krb5.conf=" + files[0]}, Keytab: config.keytab, Principal: login.Principal()}
	if config.keytab == "" {
		cache, _ := cachePath()                    // the login has read it
		java.Env = []string{"KRB5CCNAME=" + cache} // Java knows no collections
	}
	return java, nil
}
