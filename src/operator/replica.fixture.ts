import { connect } from "../client/index.ts";
import { Fleet, GROUP, type stage, unique, Widget } from "../controller/rig.fixture.ts";
import { startProxy } from "../local/proxy/index.ts";
import { createLogger } from "../runtime/logger.ts";
import { installCrds } from "../testing/install-crds.ts";
import { defineOperator } from "./define-operator.ts";
import { type StartOptions, startOperator } from "./start.ts";

/** Gives a function that starts one more copy of an operator, each behind a proxy of its own and with its own ports. */
export async function replicasOn({ admin, cluster, namespace, defer }: Awaited<ReturnType<typeof stage>>) {
  await installCrds(admin, [Widget, Fleet]);
  const name = unique("rig");
  return async (controller, options: Partial<StartOptions> = {}, prepare = (_proxy) => {}) => {
    const proxy = await startProxy({ kubeconfig: cluster.kubeconfig });
    const client = await connect({ kubeconfig: proxy.kubeconfig });
    defer(() => Promise.all([client.close(), proxy.close()]));
    prepare(proxy);
    const logs = [];
    const running = await startOperator(defineOperator({ name, group: GROUP, controllers: [controller] }), {
      client,
      namespaces: [namespace],
      operatorNamespace: namespace,
      healthAddress: "127.0.0.1:0",
      metricsAddress: "127.0.0.1:0",
      log: createLogger({ level: "debug", write: (line) => logs.push(JSON.parse(line)) }),
      ...options,
    });
    defer(running.stop);
    const page = async (path: string) => {
      const port = path === "/metrics" ? running.ports.metrics : running.ports.health;
      const response = await fetch(`http://127.0.0.1:${port}${path}`);
      return { code: response.status, text: await response.text() };
    };
    /** The value of the first series that starts with this text. */
    const metric = async (series: string) => {
      const line = (await page("/metrics")).text.split("\n").find((each) => each.startsWith(series));
      return line && Number(line.split(" ").at(-1));
    };
    const leads = async () => (await metric("leader_election_master_status")) === 1;
    return { ...running, name, proxy, logs, page, metric, leads };
  };
}
