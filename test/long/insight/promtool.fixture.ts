import { spawnSync } from "node:child_process";
import { debianFolder, throughOwnLoader } from "../../../src/local/tools/debian.ts";

export const PROMETHEUS_PACKAGES = ["prometheus", "promtool"];

/** Gives a function that runs Prometheus's own checker. */
export async function installPromtool() {
  const folder = await debianFolder({ title: "Prometheus", release: "trixie", packages: PROMETHEUS_PACKAGES }, {});
  const [program, ...start] = throughOwnLoader(folder, "usr/bin/promtool");
  return (args: string[], input = "") => {
    const { status, stdout, stderr } = spawnSync(program, [...start, ...args], { input, encoding: "utf8" });
    return { status, output: stdout + stderr };
  };
}
