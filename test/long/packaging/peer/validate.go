package main

import (
	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"
)

type verdict struct {
	Errors   []string `json:"errors"`
	Warnings []string `json:"warnings"`
}

// validate runs the Operator Framework's validators on the bundle in a folder.
func validate(folder string) verdict {
	found := verdict{Errors: []string{}, Warnings: []string{}}
	bundle, err := manifests.GetBundleFromDir(folder)
	if err != nil {
		found.Errors = append(found.Errors, err.Error())
		return found
	}
	// Left out: the one that pulls the image, and the one that its makers have deprecated.
	validators := validation.DefaultBundleValidators.WithValidators(
		validation.OperatorHubV2Validator,
		validation.StandardCapabilitiesValidator,
		validation.StandardCategoriesValidator,
		validation.ObjectValidator,
		validation.AlphaDeprecatedAPIsValidator,
		validation.GoodPracticesValidator,
	)
	for _, result := range validators.Validate(bundle.ObjectsToValidate()...) {
		for _, each := range result.Errors {
			found.Errors = append(found.Errors, each.Error())
		}
		for _, each := range result.Warnings {
			found.Warnings = append(found.Warnings, each.Error())
		}
	}
	return found
}
