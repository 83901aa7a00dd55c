import { expect, test } from "vitest";
import { atRest, installedConversion } from "./conversion.ts";

const calling = (clientConfig) => ({ strategy: "Webhook", webhook: { clientConfig } });
const wanted = {
  conversion: calling({ service: { namespace: "trimtab-dev-notes", name: "notes-webhook" } }),
  versions: [
    { name: "v2", storage: true, served: true },
    { name: "v1", storage: false, served: true },
  ],
};

test("a CRD gets back the webhook that it had, unless that was an earlier run's", () => {
  const conversion = calling({ service: { namespace: "notes-system", name: "notes-webhook" } });
  expect(atRest(wanted, installedConversion({ conversion }), ["v1", "v2"])).toEqual({ ...wanted, conversion });
  expect(installedConversion(wanted)).toBeUndefined();
  expect(installedConversion({ conversion: calling({ url: "https://127.0.0.1:4000/convert" }) })).toBeUndefined();
});

test("without a webhook only the stored version is served, and never over objects of another", () => {
  expect(atRest(wanted, undefined, ["v2"])).toMatchObject({
    conversion: { strategy: "None" },
    versions: [{ served: true }, { served: false }],
  });
  expect(atRest(wanted, undefined, ["v1", "v2"])).toBeUndefined();
});
