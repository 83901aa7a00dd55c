import { fileURLToPath } from "node:url";
import { operatorTest } from "trimtab/testing";
import { expect } from "vitest";
import echoOperator, { EchoService } from "./operator.ts";

const test = operatorTest(echoOperator, { pods: "run" });

test("real pods answer with the message, exactly as it was written", { timeout: 300_000 }, async ({
  cluster,
  client,
  namespace,
  kubectl,
  until,
}) => {
  await kubectl("apply", "-f", fileURLToPath(new URL("../sample.yaml", import.meta.url)));
  await until("two pods are ready", async () => {
    const { status } = await client.get(EchoService, { namespace, name: "hello" });
    return status?.readyReplicas === 2;
  });
  const forward = await cluster.forward({ namespace, service: "hello", port: 80 });
  const answer = async () => {
    const response = await fetch(`http://127.0.0.1:${forward.port}`, { headers: { connection: "close" } });
    return response.text();
  };
  try {
    expect(await until("the Service answers", answer)).toBe("Hello from Trimtab");

    const message = "$(HOSTNAME) $$ `id` \"'); throw 1; //\n<b>grüße</b> \\n";
    await client.patch(EchoService, { namespace, name: "hello" }, { merge: { spec: { message, replicas: 1 } } });
    await until("the new message is served", async () => (await answer()) === message);
  } finally {
    await forward.close();
  }
});
