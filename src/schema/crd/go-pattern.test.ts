import fc from "fast-check";
import { expect, test } from "vitest";
import { installCrds } from "../../testing/install-crds.ts";
import { defineKind, z } from "../index.ts";
import { refusalOf, useServer } from "../server.fixture.ts";

const server = useServer();

test("a pattern means to the API server what it means to JavaScript", async () => {
  const atom = fc.constantFrom(
    ...String.raw`a é . \s \S \w \W \d \b \/ \. \- \u00e9 \x61 \0 [^a] [\s\d] [\w-.] [[:a] [\]a] [(?=] (a|\n) (?:a.) ^ $ {`.split(
      " ",
    ),
  );
  const piece = fc.tuple(atom, fc.constantFrom("", "", "*", "+?", "{2}", "{1,}"));
  const sources = fc
    .sample(fc.array(piece, { minLength: 1, maxLength: 3 }), { seed: 2, numRuns: 80 })
    .map((pieces) =>
      pieces.map(([each, count]) => (["^", "$", "\\b", "{"].includes(each) ? each : each + count)).join(""),
    );
  const patterns = [...sources.map((source) => new RegExp(source)), /^(?<first>\p{Lu})\u{e9}$/u];
  const spec = z.object(Object.fromEntries(patterns.map((each, at) => [`p${at}`, z.string().regex(each)])));
  const Patterns = defineKind({ group: "schema.example.com", version: "v1", kind: "Pattern", spec, status: false });
  await installCrds(server.client, [Patterns]);

  const unit = fc.constantFrom(..."aAé1 \n\r\v\0\u00a0\u2028\ufeff/.-[]:{(");
  for (const text of ["Aé", ...fc.sample(fc.string({ unit, maxLength: 4 }), { seed: 2, numRuns: 80 })]) {
    const object = {
      metadata: { name: "p", namespace: server.namespace },
      spec: Object.fromEntries(patterns.map((_, at) => [`p${at}`, text])),
    };
    const request = server.client.create(Patterns, object, { dryRun: true });
    const causes = (await refusalOf(request)) ? await request.catch((error) => error.causes) : [];
    const refused = patterns.filter((_, at) => causes.some(({ field }) => field === `spec.p${at}`));
    expect(refused, JSON.stringify(text)).toEqual(patterns.filter((each) => !each.test(text)));
  }
});
