import { expect, test } from "vitest";
import { podWith } from "../pod.fixture.ts";
import { lowestPortFor, userFor } from "./container-user.ts";

const tables = { passwd: "root:x:0:0::/root:/bin/sh\napp:x:999:998::/srv:/bin/sh\n", group: "staff:x:50:\n" };
const userOf = (user: string, ofPod: object, ofContainer: object = {}) =>
  userFor(
    { containers: [], securityContext: ofPod },
    { name: "main", securityContext: ofContainer },
    { user, ...tables },
  );

test.for([
  ["", {}, {}, { uid: 0, gid: 0, home: "/root" }],
  ["app", {}, {}, { uid: 999, gid: 998, home: "/srv" }],
  ["999:staff", { runAsNonRoot: true }, {}, { uid: 999, gid: 50, home: "/srv" }],
  ["app", { runAsUser: 5 }, {}, { uid: 5, gid: 0, home: "/" }],
  ["", { runAsUser: 5, runAsGroup: 6 }, { runAsUser: 999 }, { uid: 999, gid: 6, home: "/srv" }],
] as const)("image user %j under pod %j and container %j runs as %j", ([user, ofPod, ofContainer, expected]) => {
  expect(userOf(user, ofPod, ofContainer)).toEqual(expected);
});

test.for([
  ["", { runAsNonRoot: true }, "image will run as root"],
  ["app", { runAsNonRoot: true }, "non-numeric user (app)"],
  ["999", { runAsNonRoot: true, runAsUser: 0 }, "breaks non-root policy"],
  ["ghost", {}, 'has no entry "ghost"'],
] as const)("image user %j under %j is refused: %s", ([user, ofPod, message]) => {
  expect(() => userOf(user, ofPod)).toThrow(message);
});

test("low ports are closed to a pod without root, unless it asks for them", () => {
  const lowest = (securityContext) => lowestPortFor(podWith({ securityContext }).spec);
  const sysctls = [{ name: "net.ipv4.ip_unprivileged_port_start", value: "80" }];
  const contexts = [{}, { runAsUser: 0 }, { runAsUser: 1000 }, { runAsNonRoot: true }, { runAsUser: 1000, sysctls }];
  expect(contexts.map(lowest)).toEqual([0, 0, 1024, 1024, 80]);
});
