import fc from "fast-check";
import { expect, test } from "vitest";
import { crc32c, withIdentity } from "./control-file.ts";

test("the checksum is CRC-32C", () => {
  expect(crc32c(Buffer.from("123456789"))).toBe(0xe3069283);
});

test("a new identity changes three fields and the checksum wherever that lies, and damage is refused", () => {
  const fields = fc
    .integer({ min: 70, max: 80 })
    .chain((words) => fc.uint8Array({ minLength: 4 * words, maxLength: 4 * words }));
  const sealed = (bytes: Uint8Array) => {
    const file = Buffer.concat([bytes], 8192);
    file.writeUInt32LE(crc32c(bytes), bytes.length);
    return file;
  };
  fc.assert(
    fc.property(fields, fc.bigInt(0n, 2n ** 64n - 1n), fc.nat(279), (bytes, id, spoilt) => {
      const expected = Buffer.from(bytes);
      expected.writeBigUInt64LE(id);
      expected.writeBigUInt64LE(2n ** 32n + 1n, 48);
      const control = sealed(bytes);
      expect(sealed(expected).equals(withIdentity(control, id))).toBe(true);
      control[spoilt] ^= 1;
      expect(() => withIdentity(control, id)).toThrow("pg_control is damaged");
    }),
    { seed: 1 },
  );
});
