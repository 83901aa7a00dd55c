import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { connect, createServer, isIP, type Socket } from "node:net";
import { messageOf } from "../../../runtime/errors.ts";
import { DNS_ADDRESS } from "../plan.ts";
import { readLine, splice } from "./dial.ts";

// The first program in the cluster's namespaces, and the host's only way into its network.

async function addressOf(host: string): Promise<string | undefined> {
  if (isIP(host)) return host;
  // A new resolver has no cache, and a headless Service's answer changes with its pods.
  const resolver = new Resolver({ timeout: 1000, tries: 2 });
  resolver.setServers([DNS_ADDRESS]);
  return (await resolver.resolve4(host))[0];
}

async function serve(caller: Socket): Promise<void> {
  try {
    const [name = "", port] = (await readLine(caller)).split(" ");
    const target = connect({ host: await addressOf(name), port: Number(port), allowHalfOpen: true, noDelay: true });
    await once(target, "connect");
    caller.write("\n");
    splice(caller, target);
  } catch (error) {
    caller.end(`${messageOf(error)}\n`).resume();
  }
}

createServer({ allowHalfOpen: true }, serve).listen(process.argv[2]);
