import { expect, test as plainTest } from "vitest";
import { connect } from "../client/index.ts";
import { defineController } from "../controller/define-controller.ts";
import { ConfigMap, Namespace, Secret, Service } from "../kinds/index.ts";
import { defineOperator } from "../operator/define-operator.ts";
import { silentLogger } from "../runtime/log.ts";
import { defineKind, z } from "../schema/index.ts";
import { operatorTest } from "../testing/operator-test.ts";
import { defineWebhook } from "./define-webhook.ts";

const Ticket = defineKind({
  group: "admission.example.com",
  version: "v1",
  kind: "Ticket",
  spec: z.object({
    title: z.string(),
    size: z.int().default(1),
    queue: z.string().optional(),
    extra: z.unknown().optional(),
  }),
});
let largest = 5;
const tickets = defineWebhook(Ticket, {
  reads: [ConfigMap],
  default(ticket, { user, operation, dryRun }) {
    ticket.spec.title = ticket.spec.title.trim();
    if (operation === "create") ticket.metadata.annotations = { "example.com/by": user.username, dry: `${dryRun}` };
  },
  async validate({ spec }, request) {
    if (spec.size > largest) request.deny(`at most ${largest}`, "spec.size");
    if (spec.size < (request.old?.spec.size ?? 0)) request.deny("cannot shrink", "spec.size");
    if (spec.queue && !(await request.get(ConfigMap, spec.queue))) request.deny("does not exist", "spec.queue");
    if (spec.title === "old") request.warn("that title\nis old");
  },
  validateDelete({ spec }, request) {
    if (spec.title === "keep") request.deny("it is kept");
  },
});
const moody = (name, options) =>
  defineWebhook(ConfigMap, {
    name,
    selector: { policy: name },
    timeout: "1s",
    ...options,
    async validate({ data }, request) {
      if (data.mood.includes("deny")) request.deny("no");
      if (data.mood.includes("throw")) throw new Error("out of order");
      if (data.mood === "hang") await new Promise(() => {});
      if (data.mood === "pry") await request.list(Service);
    },
  });
const secrets = defineWebhook(Secret, {
  validate({ data }, { log }) {
    const password = atob(data.password);
    log.info(`saw ${password}`, { data });
    throw new Error(`${password} is too weak`);
  },
});
const test = operatorTest(
  defineOperator({
    name: "tickets",
    controllers: [defineController(Ticket, { reconcile() {}, finalize() {} })],
    webhooks: [tickets, moody("closed", {}), moody("open", { failurePolicy: "Ignore" }), secrets],
  }),
);

test("defaults are patched in, for a dry run too, and the rest of the object stays", async ({ client, namespace }) => {
  const spec = { title: " hello ", extra: { "a/b~c": [1, null, { unknown: true }] } };
  const tried = await client.create(Ticket, { metadata: { namespace, name: "a" }, spec }, { dryRun: true });
  expect(tried.metadata.annotations).toEqual({ "example.com/by": "admin", dry: "true" });
  const made = await client.create(Ticket, { metadata: { namespace, generateName: "a-" }, spec });
  expect(made.metadata.annotations.dry).toBe("false");
  expect(made.spec).toEqual({ ...spec, title: "hello", size: 1 });
  await expect(client.create(Ticket, { metadata: { namespace, name: "b" }, spec: {} })).rejects.toThrow(
    "spec.title: Required value",
  );
});

test("creates, updates and deletes are refused with every reason, and warned of", async ({
  cluster,
  client,
  namespace,
}) => {
  const metadata = { namespace, name: "a" };
  await expect(client.create(Ticket, { metadata, spec: { title: "x", size: 6, queue: "q" } })).rejects.toMatchObject({
    reason: "Invalid",
    message: expect.stringContaining("spec.size: at most 5; spec.queue: does not exist"),
    causes: [{ field: "spec.size" }, { field: "spec.queue" }],
  });
  await client.create(ConfigMap, { metadata: { namespace, name: "q" } });
  await client.create(Ticket, { metadata, spec: { title: "keep", size: 3, queue: "q" } });
  await expect(client.patch(Ticket, metadata, { merge: { spec: { size: 2 } } })).rejects.toThrow("cannot shrink");
  await expect(client.delete(Ticket, metadata)).rejects.toMatchObject({
    code: 403,
    message: expect.stringContaining("it is kept"),
  });

  const heard = [];
  const user = await connect({
    kubeconfig: cluster.kubeconfig,
    log: { ...silentLogger, warn: (...line) => heard.push(line) },
  });
  await user.patch(Ticket, metadata, { merge: { spec: { title: "old" } } }).finally(() => user.close());
  expect(JSON.stringify(heard)).toContain("that title is old");
});

test("an object that a newer rule refuses can still be finalized", async ({
  client,
  namespace,
  until,
  onTestFinished,
}) => {
  const metadata = { namespace, name: "a" };
  await client.create(Ticket, { metadata, spec: { title: "x", size: 5 } });
  await until("it has its finalizer", async () => (await client.get(Ticket, metadata)).metadata.finalizers);
  largest = 1;
  onTestFinished(() => {
    largest = 5;
  });
  await client.delete(Ticket, metadata);
  await until("it is gone", async () => !(await client.find(Ticket, metadata)));
});

test("a handler that throws or hangs is answered, and the failure policy decides", async ({ client, namespace }) => {
  const create = (policy, mood) =>
    client.create(ConfigMap, { metadata: { namespace, generateName: "a-", labels: { policy } }, data: { mood } });
  await expect(create("closed", "throw")).rejects.toThrow("Webhook closed: out of order");
  await expect(create("closed", "hang")).rejects.toThrow(/no answer within 0.9 s|deadline/);
  await expect(create("closed", "pry")).rejects.toThrow("Add v1/Service to reads");
  await expect(create("open", "deny, throw")).rejects.toThrow("denied the request: no");
  await create("open", "throw");
  await create("unselected", "deny");
});

test("a Secret's data reaches neither the log nor the answer", async ({ kubectl, operator }) => {
  await expect(kubectl("create", "secret", "generic", "a", "--from-literal=password=hunter2-hunter2")).rejects.toThrow(
    "[redacted] is too weak",
  );
  const logged = JSON.stringify(operator.logs);
  expect(logged).toContain("saw [redacted]");
  expect(logged).not.toMatch(new RegExp(`hunter2|${btoa("hunter2-hunter2")}`));
});

test("other namespaces are not reviewed, and a restart is in force at once", async ({
  client,
  namespace,
  operator,
}) => {
  const denied = (namespace) => ({
    metadata: { namespace, generateName: "a-", labels: { policy: "closed" } },
    data: { mood: "deny" },
  });
  await client.create(ConfigMap, denied("default"), { dryRun: true });
  await operator.stop();
  await client.create(ConfigMap, denied(namespace));
  const writes = operator.writes.length;
  await operator.restart();
  await expect(client.create(ConfigMap, denied(namespace))).rejects.toThrow("denied the request");
  expect(operator.writes.slice(writes).map(({ kind }) => kind)).toEqual([
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
  ]);
});

plainTest.for([
  [ConfigMap, { validate: undefined }, "at least one of"],
  [ConfigMap, { timeout: "1500ms" }, "whole seconds"],
  [ConfigMap, { timeout: "31s" }, "whole seconds"],
  [ConfigMap, { operations: ["delete"] }, "add validateDelete"],
  [ConfigMap, { name: "A/b" }, "its name"],
  [Namespace, { selector: "size>1" }, "cannot compare"],
])("a webhook that cannot work is refused where it is defined (%#)", ([kind, options, message]) => {
  expect(() => defineWebhook(kind, { validate() {}, ...options })).toThrow(message);
});
