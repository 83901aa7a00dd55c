package main

import (
	"context"
	"encoding/json"
	"io"
	"os"

	configclient "github.com/openshift/client-go/config/clientset/versioned"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/api/client/clientset/versioned"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/operators/olm"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/registry/resolver"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/lib/operatorclient"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/clientcmd"
)

func rbacFor(file string) []json.RawMessage {
	var csv v1alpha1.ClusterServiceVersion
	check(json.Unmarshal(must(os.ReadFile(file)), &csv))
	var objects []json.RawMessage
	for _, step := range must(resolver.NewServiceAccountStepResources(&csv, "", "")) {
		objects = append(objects, json.RawMessage(step.Manifest))
	}
	return objects
}

// run lasts until standard input ends, so it cannot outlive the test. Unlike OLM's own program, it opens no port.
func run(kubeconfig string) {
	config := must(clientcmd.BuildConfigFromFlags("", kubeconfig))
	config.QPS, config.Burst = 100, 100
	operator := must(olm.NewOperator(context.Background(),
		olm.WithRestConfig(config),
		olm.WithExternalClient(must(versioned.NewForConfig(config))),
		olm.WithMetadataClient(must(metadata.NewForConfig(config))),
		olm.WithOperatorClient(must(operatorclient.NewClientFromRestConfig(config))),
		olm.WithConfigClient(must(configclient.NewForConfig(config))),
	))
	operator.Run(context.Background())
	must(io.Copy(io.Discard, os.Stdin))
}
