// Writes from several loops for a while, staying busy between writes, and prints the errors that it met.
import { ConfigMap } from "../../kinds/index.ts";
import { connect } from "../connect.ts";

const client = await connect({ kubeconfig: process.argv[2], timeoutMs: 15_000 });
const failures = new Set<string>();
let sent = 0;
async function write() {
  while (sent++ < 200) {
    await client.create(ConfigMap, { metadata: { name: "a" } }).catch(({ message }) => failures.add(message));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + (sent % 4) * 5);
  }
}
await Promise.all(Array.from({ length: 6 }, write));
await client.close();
console.log([...failures].join("\n"));
