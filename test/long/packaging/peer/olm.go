package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path"

	configclient "github.com/openshift/client-go/config/clientset/versioned"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/api/client/clientset/versioned"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/operators/olm"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/registry/resolver"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/lib/operatorclient"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/clientcmd"
)

func rbacFor(file string) []map[string]any {
	var csv v1alpha1.ClusterServiceVersion
	check(json.Unmarshal(must(os.ReadFile(file)), &csv))
	var objects []map[string]any
	for _, step := range must(resolver.NewServiceAccountStepResources(&csv, "", "")) {
		object := map[string]any{"apiVersion": path.Join(step.Group, step.Version), "kind": step.Kind}
		check(json.Unmarshal([]byte(step.Manifest), &object))
		objects = append(objects, object)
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
