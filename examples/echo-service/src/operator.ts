import { defineController, defineKind, defineOperator, type Intent, isReady, type Live, z } from "trimtab";
import { Deployment, Service } from "trimtab/kinds";

export const EchoService = defineKind({
  group: "example.com",
  version: "v1alpha1",
  kind: "EchoService",
  description: "An HTTP service that answers every request with one message.",
  spec: z.object({
    replicas: z.int().min(0).max(10).default(1).describe("Number of pods."),
    message: z.string().max(4096).describe("The body of every answer."),
  }),
  status: z.object({ readyReplicas: z.int() }),
  rules: [
    {
      rule: "self.metadata.name.matches('^[a-z][-a-z0-9]{0,62}$')",
      message: "the name is also a Service's: use at most 63 letters, digits and dashes, starting with a letter",
    },
  ],
  columns: { Replicas: "spec.replicas", Message: "spec.message" },
});

const SERVER: string = `
const message = Buffer.from(process.env.MESSAGE_BASE64, "base64");
const headers = { "content-type": "text/plain; charset=utf-8" };
require("node:http").createServer((request, response) => response.writeHead(200, headers).end(message)).listen(8080);
process.on("SIGTERM", () => process.exit(0));
`;

function labelsFor(echo: Live<typeof EchoService>): Record<string, string> {
  return { "app.kubernetes.io/name": "echo", "app.kubernetes.io/instance": echo.metadata.name };
}

function deploymentFor(echo: Live<typeof EchoService>): Intent<typeof Deployment> {
  return {
    spec: {
      replicas: echo.spec.replicas,
      selector: { matchLabels: labelsFor(echo) },
      template: {
        metadata: { labels: labelsFor(echo) },
        spec: {
          securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: "RuntimeDefault" } },
          containers: [
            {
              name: "echo",
              image: "node:24",
              command: ["node", "--eval", SERVER],
              // Kubernetes expands $(NAME) and $$ in a value. Encoded, the message arrives as it was written.
              env: [{ name: "MESSAGE_BASE64", value: Buffer.from(echo.spec.message).toString("base64") }],
              readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 2 },
              securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
            },
          ],
        },
      },
    },
  };
}

const echoServices = defineController(EchoService, {
  owns: [Deployment, Service],
  async reconcile(echo, ctx) {
    const deployment = await ctx.apply(Deployment, deploymentFor(echo));
    await ctx.apply(Service, { spec: { selector: labelsFor(echo), ports: [{ port: 80, targetPort: 8080 }] } });

    ctx.status.readyReplicas = deployment.status?.readyReplicas ?? 0;
    if (!isReady(deployment)) return ctx.wait("RollingOut", "Pods are starting");
  },
});

export default defineOperator({ name: "echo-service", controllers: [echoServices] });
