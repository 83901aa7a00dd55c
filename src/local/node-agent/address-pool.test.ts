import { expect, test } from "vitest";
import { AddressPool } from "./address-pool.ts";

test("a freed address is the last to be used again, and a full pool says so", () => {
  const pool = new AddressPool("10.0.0.254", 3);
  pool.release(pool.take());
  expect([pool.take(), pool.take(), pool.take()]).toEqual(["10.0.0.255", "10.0.1.0", "10.0.0.254"]);
  expect(() => pool.take()).toThrow("All 3 pod addresses are in use");
});

test("the turn starts after the addresses that were in use before", () => {
  const pool = new AddressPool("10.244.1.2", 253);
  for (const address of ["10.244.1.9", "10.244.1.4", "10.244.2.200"]) pool.skip(address);
  expect(pool.take()).toBe("10.244.1.10");
});
