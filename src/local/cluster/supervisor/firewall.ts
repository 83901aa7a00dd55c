import type { NodeIdentity } from "../../node-agent/config.ts";
import { CONTROL_PLANE_ADDRESS } from "../plan.ts";

/** "outbound" drops only the connections that the node and its pods open. */
export type Cut = "both" | "outbound";

function rulesFor({ index }: NodeIdentity, cut: Cut): string[] {
  const range = `10.244.${index}.0/24`;
  // These hooks come after kube-proxy's rewriting, so a Service that leads back into the node still works.
  const leaving = `ip saddr ${range} ip daddr != ${range}`;
  if (cut === "outbound") return [`${leaving} ct direction original drop`];
  return [`${leaving} drop`, `ip daddr ${range} ip saddr != ${range} drop`];
}

/**
 * An nftables script that replaces all earlier cuts with these, in one transaction.
 * With `apiServerPort`, every node and pod is cut off from the API server.
 */
export function firewallScript(cuts: ReadonlyMap<NodeIdentity, Cut>, apiServerPort?: number): string {
  const rules = [...cuts].flatMap(([node, cut]) => rulesFor(node, cut));
  if (apiServerPort !== undefined) {
    const server = CONTROL_PLANE_ADDRESS;
    rules.push(`ip saddr != ${server} ip daddr ${server} tcp dport ${apiServerPort} drop`);
    rules.push(`ip daddr != ${server} ip saddr ${server} tcp sport ${apiServerPort} drop`);
  }
  const chain = (hook: string): string => `  chain ${hook} { type filter hook ${hook} priority -10; jump cuts; }\n`;
  return `table ip faults
delete table ip faults
table ip faults {
  chain cuts {
${rules.map((rule) => `    ${rule}\n`).join("")}  }
${["input", "forward", "output"].map(chain).join("")}}
`;
}
