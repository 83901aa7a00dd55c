// The Operator Framework's own code, for checking and installing a bundle.
//
//	peer validate FOLDER    prints what the validators find
//	peer rbac FILE          prints the account and roles that OLM makes for the ClusterServiceVersion in FILE
//	peer run KUBECONFIG     runs OLM's controller of ClusterServiceVersions and OperatorGroups
package main

import (
	"encoding/json"
	"log"
	"os"
)

func main() {
	switch command, argument := os.Args[1], os.Args[2]; command {
	case "validate":
		check(json.NewEncoder(os.Stdout).Encode(validate(argument)))
	case "rbac":
		check(json.NewEncoder(os.Stdout).Encode(rbacFor(argument)))
	case "run":
		run(argument)
	default:
		log.Fatalf("unknown command %s", command)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[Value any](value Value, err error) Value {
	check(err)
	return value
}
