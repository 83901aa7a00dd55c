import { expect, test } from "vitest";
import { podWith } from "../pod.fixture.ts";
import type { PodSpec } from "../pod.ts";
import { nameFilesFor } from "./name-files.ts";

const filesOf = (spec: Partial<PodSpec>) => nameFilesFor(podWith(spec), "10.244.1.2", "10.244.0.10");

test("a pod with a subdomain finds its full name, and its aliases, in /etc/hosts", () => {
  const { hosts, hostname } = filesOf({ subdomain: "web", hostAliases: [{ ip: "10.0.0.1", hostnames: ["a", "b"] }] });
  expect(hosts).toContain("10.244.1.2\tweb-0.web.prod.svc.cluster.local\tweb-0\n10.0.0.1\ta\tb\n");
  expect(hostname).toBe("web-0\n");
  expect(filesOf({ subdomain: "web", setHostnameAsFQDN: true }).hostname).toBe("web-0.web.prod.svc.cluster.local\n");
});

test("dnsConfig adds to the cluster's settings, or with policy None replaces them", () => {
  const dnsConfig = {
    nameservers: ["10.0.0.53"],
    searches: ["corp"],
    options: [{ name: "ndots", value: "2" }, { name: "edns0" }],
  };
  const rest = "nameserver 10.0.0.53\noptions ndots:2 edns0\n";
  expect(filesOf({ dnsConfig })["resolv.conf"]).toBe(
    `search prod.svc.cluster.local svc.cluster.local cluster.local corp\nnameserver 10.244.0.10\n${rest}`,
  );
  expect(filesOf({ dnsConfig, dnsPolicy: "None" })["resolv.conf"]).toBe(`search corp\n${rest}`);
});
