import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { defineController } from "../../controller/define-controller.ts";
import { Pod } from "../../kinds/index.ts";
import { defineOperator } from "../../operator/define-operator.ts";
import { parseSettings } from "../../operator/settings.ts";
import { defineWebhook } from "../../webhook/define-webhook.ts";
import { gatewaysIn } from "../../webhook/gateway.fixture.ts";
import { installationFor } from "./generate.ts";

const { V1, Gateway } = gatewaysIn("example.com");
const operator = defineOperator({
  name: "edge",
  image: "example.com/edge:1",
  controllers: [defineController(Gateway, { reads: [V1], reconcile() {} })],
  webhooks: [
    defineWebhook(Gateway, { validate() {} }),
    defineWebhook(Pod, { validate() {}, namespaceSelector: "edge" }),
  ],
});
function generated(options = {}) {
  const { files, warnings } = installationFor(operator, options);
  const objects = [...files.values()].flatMap((text) => parseAllDocuments(text).map((each) => each.toJS()));
  const all = (kind) => objects.filter((each) => each.kind === kind);
  return { all, warnings, rules: objects.flatMap(({ rules = [] }) => rules), text: [...files.values()].join() };
}

test("it gets two replicas and a budget, and rights on its own Secret, configurations and CRD only", () => {
  const { all, rules, text, warnings } = generated();
  expect([all("Deployment")[0].spec.replicas, all("PodDisruptionBudget").length, warnings]).toEqual([2, 1, []]);
  const guarded = rules.filter(({ resources }) => /secrets|webhookconf|customresource/.test(resources));
  expect(new Set(guarded.flatMap(({ resourceNames = ["*"] }) => resourceNames))).toEqual(
    new Set(["edge-webhook", "edge.edge-system", "gateways.example.com"]),
  );
  expect(text).not.toContain("caBundle");
});

test("webhooks follow the scope, and those on built-in kinds spare every such operator's namespace", () => {
  const { all, warnings } = generated({ namespace: "a", watchNamespaces: ["a", "b"], watchSelector: "shard=1" });
  const [gateways, pods] = all("ValidatingWebhookConfiguration")[0].webhooks;
  const names = (operator, ...values) => ({ key: "kubernetes.io/metadata.name", operator, values });
  expect(gateways.namespaceSelector.matchExpressions).toEqual([names("In", "a", "b")]);
  expect(gateways.objectSelector.matchExpressions).toEqual([{ key: "shard", operator: "In", values: ["1"] }]);
  expect(pods.objectSelector).toEqual({});
  expect(pods.namespaceSelector.matchExpressions).toEqual([
    { key: "edge", operator: "Exists" },
    names("In", "a", "b"),
    names("NotIn", "a", "kube-node-lease", "kube-system"),
    { key: "trimtab/serves-webhooks", operator: "DoesNotExist" },
  ]);
  expect(all("Namespace")[0].metadata.labels).toEqual({ "trimtab/serves-webhooks": "true" });
  expect(warnings).toEqual([expect.stringContaining("No Pod in a is reviewed")]);
});

test("with cert-manager it mounts the issued Secret, and has no right to any Secret or configuration", () => {
  const { all, rules } = generated({ certManager: true });
  const { containers, volumes } = all("Deployment")[0].spec.template.spec;
  const { metadata, spec } = all("Certificate").find(({ spec }) => spec.dnsNames);
  const { name } = volumes.find(({ secret }) => secret?.secretName === spec.secretName);
  expect(parseSettings(containers[0].args).webhookCertDir).toBe(
    containers[0].volumeMounts.find((each) => each.name === name).mountPath,
  );
  expect(spec.dnsNames).toEqual(["edge-webhook.edge-system.svc"]);
  for (const kind of ["CustomResourceDefinition", "ValidatingWebhookConfiguration"]) {
    expect(all(kind)[0].metadata.annotations).toEqual({
      "cert-manager.io/inject-ca-from": `edge-system/${metadata.name}`,
    });
  }
  expect(rules.filter(({ resources }) => /secrets|webhookconf/.test(resources))).toEqual([]);
});
