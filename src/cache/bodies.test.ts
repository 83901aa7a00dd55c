import { expect, test } from "vitest";
import { Bodies } from "./bodies.ts";

const secret = (uid, resourceVersion = "9") => ({ metadata: { uid, resourceVersion }, data: { k: "x".repeat(400) } });

test("the least recently used body goes when the limit is passed", () => {
  const bodies = new Bodies(1000);
  for (const uid of ["a", "b"]) bodies.put(secret(uid));
  bodies.get(secret("a"));
  bodies.put(secret("c"));
  expect(["a", "b", "c"].filter((uid) => bodies.get(secret(uid)))).toEqual(["a", "c"]);
});

test("a body serves its own version and earlier ones, and a late reply does not replace it", () => {
  const bodies = new Bodies();
  bodies.put(secret("a", "10"));
  bodies.put(secret("a", "9"));
  expect(bodies.get(secret("a", "9")).metadata.resourceVersion).toBe("10");
  expect(bodies.get(secret("a", "11"))).toBeUndefined();
});
