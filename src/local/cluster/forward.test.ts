import { expect, test } from "vitest";
import { portToDial } from "./forward.ts";

const web = { name: "web", port: 80, targetPort: 8080, protocol: "TCP" };
const admin = { name: "admin", port: 81, targetPort: "admin", protocol: "TCP" };
const dns = { name: "dns", port: 53, targetPort: 53, protocol: "UDP" };
const shop = { namespace: "prod", service: "shop" };

test.each([
  ["the only TCP port", { ports: [web, dns] }, undefined, 80],
  ["a port by name", { ports: [web, admin] }, "admin", 81],
  ["the pods' port of a headless Service", { clusterIP: "None", ports: [web] }, 80, 8080],
])("forward dials %s", (_, spec, port, dialled) => expect(portToDial(spec, { ...shop, port })).toBe(dialled));

test.each([
  [undefined, "Service prod/shop needs a port to be chosen. It has: 80 (web), 81 (admin)."],
  [53, "Service prod/shop has no TCP port 53. It has: 80 (web), 81 (admin)."],
])("forward refuses port %s and lists the others", (port, message) => {
  expect(() => portToDial({ ports: [web, admin, dns] }, { ...shop, port })).toThrow(message);
});
