import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PodTemplate } from "../kinds/index.ts";
import { compareQuantities, parseQuantity } from "./quantity.ts";
import { refusalOf, useServer } from "./server.fixture.ts";

const digits = fc.stringMatching(/^[0-9]{1,7}$/);
const suffix = fc.constantFrom(..."n u m k M G T P E Ki Mi Gi Ti Pi Ei e3 E-4 e+0 e-12".split(" "), "");
const quantities = fc
  .tuple(
    fc.constantFrom("", "+"),
    digits,
    fc.oneof(
      fc.constantFrom("", "."),
      digits.map((each) => `.${each}`),
    ),
    suffix,
  )
  .map((parts) => parts.join(""));

test.each([
  ["1.5Gi", "", 1_610_612_736n],
  ["250m", "m", 250n],
  ["250m", "", 1n],
  ["-1500m", "", -2n],
  [0.5, "m", 500n],
  [".1n", "n", 1n],
  ["1E", "", 10n ** 18n],
  ["1E2", "", 100n],
  ["9007199254740993", "", 9_007_199_254_740_993n],
  ["16Ei", "", 2n ** 63n - 1n],
])("%j in the unit %j is %s", (quantity, unit, value) => {
  expect(parseQuantity(quantity, unit)).toBe(value);
});

test.each(["", "Gi", ".", "1 Gi", "1K", "1gi", "10GB", "1e999999999", "1\n", "9".repeat(1e6), Number.NaN])(
  "a bad quantity is refused (%#)",
  (quantity) => {
    expect(() => parseQuantity(quantity)).toThrow(/^.{1,70} is not a quantity: /);
  },
);

test("quantities compare by value, whatever their suffixes", () => {
  expect(compareQuantities("1.5Gi", "1536Mi")).toBe(0);
  fc.assert(
    fc.property(fc.nat(), fc.nat(), (kibi, kilo) => {
      expect(compareQuantities(`${kibi}Ki`, `${kilo}k`)).toBe(Math.sign(kibi * 1024 - kilo * 1000));
    }),
    { seed: 2 },
  );
});

describe("the API server", () => {
  const server = useServer();
  const store = (sizes) => {
    const volumes = sizes.map((sizeLimit, at) => ({ name: `v${at}`, emptyDir: { sizeLimit } }));
    const template = { spec: { containers: [{ name: "a", image: "a" }], volumes } };
    return server.client.create(
      PodTemplate,
      { metadata: { name: "q", namespace: server.namespace }, template },
      { dryRun: true },
    );
  };

  test("rewrites a quantity to one of the same value", async () => {
    // The server has no suffix above E, and prints larger amounts wrongly.
    const written = fc
      .sample(quantities, { seed: 2, numRuns: 500 })
      .filter((each) => compareQuantities(each, "999E") < 0);
    const rewritten = (await store(written)).template.spec.volumes.map((volume) => volume.emptyDir.sizeLimit);
    expect(rewritten).not.toEqual(written);
    expect(written.filter((each, at) => compareQuantities(each, rewritten[at]) !== 0)).toEqual([]);
  });

  test("agrees on which texts that start with a digit are quantities", async () => {
    const texts = fc.string({ unit: fc.constantFrom(..."01.eEiKkMmG+-B"), maxLength: 3 }).map((rest) => `1${rest}`);
    await fc.assert(
      fc.asyncProperty(texts, async (text) => {
        if (await refusalOf(store([text]))) expect(() => parseQuantity(text)).toThrow(RangeError);
        else expect(parseQuantity(text)).toBeGreaterThan(0n);
      }),
      { seed: 2, numRuns: 150 },
    );
  });
});
