// Prints the heap that an informer needs for every Deployment of the cluster. Run it with --expose-gc.
import { Informer } from "trimtab";
import { connect } from "trimtab/client";
import { Deployment } from "trimtab/kinds";

function heap(): number {
  if (!globalThis.gc) throw new Error("Run this with --expose-gc");
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const client = await connect();
await client.find(Deployment, { name: "opens-the-connection" });
const before = heap();
const informer = new Informer(client, Deployment);
await informer.start(new AbortController().signal);
console.log(JSON.stringify({ bytes: heap() - before, count: informer.list().length }));
process.exit(0);
