import fc from "fast-check";
import { expect, test } from "vitest";
import { isUsableValue, renderSection, repositoryOptions } from "./pgbackrest.ts";

test("a secret is one line of the file exactly as it is, or is refused without being shown", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 3 }),
    fc.constantFrom("\n", "\r", " ", "#", "[x]", "cmd=sh"),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
      const passphrase = pieces.join("");
      const render = () => renderSection("global", repositoryOptions({ format: 1, path: "/r", passphrase }, "/ca"));
      if (!isUsableValue(passphrase))
        expect(render).toThrow(/^the value of pgBackRest's repo1-cipher-pass is not one line of text$/);
      else
        expect(
          render()
            .split(/[\r\n]/)
            .map((line) => line.trim())
            .slice(3),
        ).toEqual([`repo1-cipher-pass=${passphrase}`, "io-timeout=15", ""]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a bucket without a key is reached by web identity", () => {
  const options = repositoryOptions({ format: 1, path: "/r", s3: { bucket: "b", region: "r", host: "h" } }, "/ca");
  expect(renderSection("global", options).match(/^repo1-s3-key.*/gm)).toEqual(["repo1-s3-key-type=web-id"]);
});
