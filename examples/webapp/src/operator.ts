import { defineController, defineKind, defineOperator, type Intent, isReady, type Live, z } from "trimtab";
import { Deployment, Service } from "trimtab/kinds";

const CLEANUP_MS: number = 5000;

export const WebApp = defineKind({
  group: "example.com",
  version: "v1alpha1",
  kind: "WebApp",
  description: "A web server behind a Service.",
  spec: z.object({
    image: z.string().max(253).regex(/^\S+$/).describe("Container image that serves HTTP on port 80."),
    replicas: z.int().min(1).max(10).default(1).describe("Number of pods."),
  }),
  status: z.object({ readyReplicas: z.int(), cleanupStartedAt: z.iso.datetime() }),
  rules: [
    {
      rule: "self.metadata.name.matches('^[a-z][-a-z0-9]{0,62}$')",
      message: "the name is also a Service's: use at most 63 letters, digits and dashes, starting with a letter",
    },
  ],
  columns: { Replicas: "spec.replicas", Available: "status.readyReplicas" },
});

function labelsFor(app: Live<typeof WebApp>): Record<string, string> {
  return { "app.kubernetes.io/name": "webapp", "app.kubernetes.io/instance": app.metadata.name };
}

function deploymentFor(app: Live<typeof WebApp>): Intent<typeof Deployment> {
  return {
    spec: {
      replicas: app.spec.replicas,
      selector: { matchLabels: labelsFor(app) },
      template: {
        metadata: { labels: labelsFor(app) },
        spec: { containers: [{ name: "web", image: app.spec.image, ports: [{ containerPort: 80 }] }] },
      },
    },
  };
}

const webApps = defineController(WebApp, {
  owns: [Deployment, Service],
  async reconcile(app, ctx) {
    const deployment = await ctx.apply(Deployment, deploymentFor(app));
    await ctx.apply(Service, { spec: { selector: labelsFor(app), ports: [{ port: 80 }] } });

    ctx.status.readyReplicas = deployment.status?.readyReplicas ?? 0;
    if (!isReady(deployment)) return ctx.wait("RollingOut", "Pods are starting");
  },
  finalize(_app, ctx) {
    if (!ctx.status.cleanupStartedAt) {
      ctx.log.info("cleanup started");
      ctx.status.cleanupStartedAt = ctx.now().toISOString();
    }
    // Sleeping here would hold a worker, and would start over after a restart.
    const doneAt = new Date(Date.parse(ctx.status.cleanupStartedAt) + CLEANUP_MS);
    if (ctx.now() < doneAt) {
      ctx.requeueAt(doneAt);
      return ctx.wait("CleaningUp", "Cleanup takes 5 seconds");
    }
    ctx.log.info("cleanup finished");
  },
});

export default defineOperator({ name: "webapp", controllers: [webApps] });
